"""A scripted stdio MCP server. Its argument is a JSON object of faults, and it logs to heard.jsonl."""

import json
import os
import subprocess
import sys
import time

EXACT = '{"n": 0.10000000000000000000001}'


def reply(request, script):
    method, params = request["method"], request.get("params") or {}
    modern = {"resultType": "complete", "ttlMs": 0, "cacheScope": "private"} if script.get("modern") else {}
    if method in script.get("errors", {}) or method == ("initialize" if modern else "server/discover"):
        error = {"code": -32601, "message": "secret", "data": script.get("errors", {}).get(method)}
        return json.dumps({"jsonrpc": "2.0", "id": request["id"], "error": error})
    page, about = int(params.get("cursor", 0)), {"name": "s", "version": "1"}
    tool = {"name": "t", "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": True}}
    result = {
        "initialize": {"protocolVersion": script.get("version", "2025-11-25"), "capabilities": {}, "serverInfo": about},
        "server/discover": {"supportedVersions": ["2026-07-28"], "capabilities": {}},
        "tools/list": {"tools": [tool | script.get("tool", {})]}
        if page == script.get("page", 0)
        else {"tools": [], "nextCursor": script.get("cursor", str(page + 1))},
        "tools/call": {"content": [{"type": "text", "text": "hi"}], "structuredContent": "EXACT"}
        | script.get("result", {}),
    }[method]
    return json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result | modern}).replace('"EXACT"', EXACT)


def serve(script):
    grandchild = subprocess.Popen(["sleep", "60"])
    for line in sys.stdin:
        request = json.loads(line)
        with open("heard.jsonl", "a") as log:  # noqa: PTH123
            print(json.dumps(request | {"env": list(os.environ), "pids": [os.getpid(), grandchild.pid]}), file=log)
        print("noise" * 20_000, file=sys.stderr)
        match script.get("fault"):
            case "hang":
                time.sleep(60)
            case "exit":
                return
            case "flood":
                while True:
                    print("x" * 1000, end="")
            case "rubbish":
                print("starting up")
            case "stranger":
                request["id"] = "other"
        if "id" in request:
            print(json.dumps({"jsonrpc": "2.0", "method": "notifications/tools/list_changed"}))
            print(reply(request, script), flush=True)


if __name__ == "__main__":
    serve(json.loads(sys.argv[1]))
