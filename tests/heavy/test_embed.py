"""Another project takes blitref from a git URL through FetchContent."""

from support.command import ROOT
from support.consumer import ConsumerTest, run


class Embed(ConsumerTest):
    def test_from_a_git_url(self):
        # A repository of the working tree, so that uncommitted work is tested too.
        repository = self.dir / "blitref.git"
        git = [
            "git",
            "--git-dir",
            repository,
            "--work-tree",
            ROOT,
            "-c",
            "user.name=test",
            "-c",
            "user.email=",
            "-c",
            "commit.gpgsign=false",
        ]
        run("git", "init", "--bare", "--initial-branch=main", repository)
        run(*git, "add", "--all")
        run(*git, "commit", "--message", "The working tree")
        # Games often build with this flag, and it must not reach the renderer.
        built = self.assert_each_library_works(
            f"-DREPOSITORY={repository.as_uri()}", "-DCMAKE_C_FLAGS=-ffast-math"
        )
        self.assert_command_works(built / "_deps" / "blitref-build" / "blitref")
        run("cmake", "--install", built, "--prefix", self.dir / "installed")
        self.assertFalse((self.dir / "installed").exists(), "it added to the other project's installation")
