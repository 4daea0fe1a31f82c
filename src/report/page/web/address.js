/* Where the reader is, kept in the address's fragment, as in #case=3&frame=120, so that it survives a reload. */
/* exported Address */

/* Browsers refuse a page that rewrites its address too often. */
const REWRITE_MILLISECONDS = 250;

class Address {
  /* `moved` is called when the reader goes back or forward, or types another address. */
  constructor(moved) {
    this.read();
    addEventListener("popstate", () => {
      clearTimeout(this.timer);
      this.timer = null;
      this.read();
      moved();
    });
  }

  read() {
    this.fields = new URLSearchParams(location.hash.slice(1));
  }

  /* NaN if there is none. */
  number(name) {
    return parseFloat(this.fields.get(name));
  }

  change(changes) {
    for (const [name, value] of Object.entries(changes)) {
      if (value === null) this.fields.delete(name);
      else this.fields.set(name, value);
    }
  }

  write() {
    if (location.hash.slice(1) !== String(this.fields)) history.replaceState(history.state, "", `#${this.fields}`);
  }

  /* A field that is null is taken out. */
  replace(changes) {
    this.change(changes);
    if (this.timer) return;
    this.write();
    this.timer = setTimeout(() => {
      this.timer = null;
      this.write();
    }, REWRITE_MILLISECONDS);
  }

  /* The same, as a step that Back undoes. */
  push(changes) {
    this.write();
    this.change(changes);
    history.pushState({pushed: true}, "", `#${this.fields}`);
  }
}
