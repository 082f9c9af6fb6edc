"""Stands in for gh or glab. It takes only options that they document, and keeps a file for each request."""

import argparse
import json
import sys
from hashlib import sha256
from pathlib import Path

OPTIONS = {
    ("gh", "pr", "list"): ("head", "state", "json"),
    ("gh", "pr", "create"): ("head", "base", "title", "body-file"),
    ("gh", "api", "edit"): ("hostname", "method", "input"),
    ("glab", "mr", "list"): ("source-branch", "output"),
    ("glab", "mr", "create"): ("head", "source-branch", "target-branch", "title", "description"),
    ("glab", "mr", "update"): ("title", "description"),
}
ALIASES = {"glab": {"head": "head_repo", "source-branch": "head", "target-branch": "base"}, "gh": {}}


def main(program, store, noun, verb, *arguments):
    parser = argparse.ArgumentParser(allow_abbrev=False)
    if noun == "api":
        _, _, prefix, _, number = verb.split("/")
        verb, arguments = "edit", (number, *arguments)
    for option in (*["repo"] * (noun != "api"), *OPTIONS[program, noun, verb]):
        parser.add_argument(f"--{option}", required=True, dest=ALIASES[program].get(option))
    if verb in ("edit", "update"):
        parser.add_argument("number", type=int)
    if (program, verb) == ("glab", "create"):
        parser.add_argument("--yes", action="store_true", required=True)
    asked = parser.parse_args(arguments)
    prefix = prefix if noun == "api" else sha256(asked.repo.encode()).hexdigest()
    known = [json.loads(path.read_text()) for path in sorted(Path(store).glob(f"{prefix}-*"))]
    if verb == "list":
        fork = {"number": 99, "iid": 99, "isCrossRepository": True, "source_project_id": 2, "target_project_id": 1}
        print(json.dumps([fork, *(request for request in known if request["head"] == asked.head)]))
        return
    if verb == "create":
        number = len(known) + 1
        url = f"https://forge.example/team/{prefix}/pull/{number}"
        request = {"repo": asked.repo, "head": asked.head, "base": asked.base, "edits": -1}
        request["head_repo"] = getattr(asked, "head_repo", asked.repo)
        request |= {"number": number, "iid": number, "url": url, "web_url": url}
    else:
        request = known[asked.number - 1]
    if noun == "api":
        request |= json.load(sys.stdin)
    else:
        body = sys.stdin.read() if program == "gh" else asked.description
        request |= {"title": asked.title, "body": body, "description": body}
    request["edits"] += 1
    Path(store, f"{prefix}-{request['number']}").write_text(json.dumps(request))
    print(request["url"])


if __name__ == "__main__":
    main(*sys.argv[1:])
