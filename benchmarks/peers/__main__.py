"""Xenoweb beside doccano, Label Studio and Potato, one after another on this machine.

python -m benchmarks.peers --data FOLDER --environments FOLDER [--tools NAME ...]

Each tool runs on its default store, on loopback, and is sent the same files by the same client. Notes:

- Potato has no upload, so its import is its start with the file. Its export is a file on the server.
- An import ends when the posts can be read. Handing them out to people is not timed in any tool.
- A key press is timed from the last key of a label to the first frame that shows the next text.
- Memory is the resident size, summed over processes. Exports and restarts are the median of three.
"""

import argparse
import signal
import sys
import tempfile
from pathlib import Path

from benchmarks.peers.doccano import Doccano
from benchmarks.peers.label_studio import LabelStudio
from benchmarks.peers.measuring import Trial
from benchmarks.peers.posts import Posts
from benchmarks.peers.potato import Potato
from benchmarks.peers.table import markdown
from benchmarks.peers.tool import Tool
from benchmarks.peers.xenoweb import Xenoweb

PEERS: dict[str, type[Tool]] = {"doccano": Doccano, "label-studio": LabelStudio, "potato": Potato}
TOOLS: dict[str, type[Tool]] = {"xenoweb": Xenoweb, **PEERS}


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, required=True, help="the folder with tweets-100k.csv")
    parser.add_argument("--environments", type=Path, required=True, help="where the peers are installed")
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=list(TOOLS))
    parser.add_argument("--store", type=Path, default=Path("/dev/shm"), help="a folder on tmpfs")
    parser.add_argument("--posts", type=int, nargs=2, default=[10_000, 100_000], metavar=("SMALL", "LARGE"))
    return parser.parse_args()


def main() -> None:
    options = read_options()
    # Being told to stop must also stop the tool that is running.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    results = {}
    with tempfile.TemporaryDirectory(prefix="peers-", dir=options.store.resolve()) as store:
        posts = Posts(options.data / "tweets-100k.csv", Path(store), *options.posts)
        for name in options.tools:
            folder = Path(tempfile.mkdtemp(dir=store))
            tool = TOOLS[name](folder, options.environments.resolve() / name)
            results[tool.name] = Trial(tool, posts).run()
            print(tool.name, results[tool.name].figures, file=sys.stderr)
    print(markdown(results, [peer.name for peer in PEERS.values()], *options.posts))
    sys.exit(any(measured.failures for measured in results.values()))


if __name__ == "__main__":
    main()
