// Reads a JSON list of pairs of PNG paths, and prints how many pixels pixelmatch finds different in each.
import fs from 'fs';
import pixelmatch from 'pixelmatch';
import {PNG} from 'pngjs';

const counts = JSON.parse(fs.readFileSync(0)).map(pair => {
    const [a, b] = pair.map(path => PNG.sync.read(fs.readFileSync(path)));
    return pixelmatch(a.data, b.data, null, a.width, a.height);
});
console.log(JSON.stringify(counts));
