"""A real `reason serve` on a free port."""

import json
import subprocess
import time
from pathlib import Path

import httpx2


class Served:
    def __init__(self, shell, *arguments):
        command = [shell.python, "-m", "reason", "serve", "--port", "0", "--format", "json", *arguments]
        self.process = subprocess.Popen(command, cwd=shell.folder, env=shell.env, stdout=subprocess.PIPE, text=True)
        lines = []
        while not lines or lines[-1] not in ("}\n", ""):
            lines.append(self.process.stdout.readline())
        listening = json.loads("".join(lines))["result"]
        self.url, self.token_file = listening["url"], Path(listening["token_file"])
        self.token = self.token_file.read_text()
        self.headers = {"authorization": f"Bearer {self.token}"}
        self.client = httpx2.Client(base_url=self.url, headers=self.headers, trust_env=False, timeout=60)

    def post(self, tool, **request):
        response = self.client.post(f"/v1/{tool}", json=request)
        assert "internal error" not in response.text
        return response.status_code, response.json()["result"]

    def __call__(self, tool, **request):
        status, result = self.post(tool, **request)
        assert status == 200, result
        return result

    def stopped(self, thread_id):
        while (progress := self("status", id=thread_id)["sessions"][0])["state"] == "running":
            time.sleep(0.02)
        return progress

    def close(self):
        self.client.close()
        self.process.terminate()
        self.process.stdout.close()
        return self.process.wait(30)
