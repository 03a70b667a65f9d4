"""Adds up the test cases in Meson's logs, names the skipped ones, and fails on a skip in CI."""
import json
import os
import re
import sys
from pathlib import Path

TAP_RESULT = re.compile(r"^(not )?ok \d+(?: -)? *(.*?)( *# SKIP.*)?$", re.MULTILINE)


def main(build_folders: list[str]) -> int:
    passed = failed = skipped = 0
    for folder in build_folders:
        for line in Path(folder, "meson-logs", "testlog.json").read_text().splitlines():
            program = json.loads(line)
            results = TAP_RESULT.findall(program["stdout"])
            failures = sum(1 for negated, _, _ in results if negated)
            skips = [f"{name}{why}" for negated, name, why in results if why and not negated]
            passed += len(results) - failures - len(skips)
            crashed = program["result"] not in ("OK", "SKIP") or not results
            failed += max(failures, crashed)
            skipped += len(skips)
            for skip in skips:
                print(f"skipped: {program['name']}: {skip}")
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    return 1 if failed or not passed or (skipped and os.environ.get("CI")) else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
