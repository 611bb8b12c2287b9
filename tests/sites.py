"""A search service and web sites, on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HOSTS = ["127.0.0.1", "127.0.0.2", "127.0.0.3"]


class Sites:
    """Each host is a site. `pages` maps an address to HTML, or to a status, headers and a body."""

    def __init__(self):
        self.pages, self.results, self.requests, self.search_status = {}, [], [], 200
        sites = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("content-length", 0)))
                sites.requests.append((self.path, {k.lower(): v for k, v in self.headers.items()}, body))
                page = sites.pages.get(f"http://{self.headers['host']}{self.path}", (404, {}, b""))
                if self.path.startswith("/search"):
                    listed = [{"url": url, "link": url} for url in sites.results]
                    page = sites.search_status, {}, json.dumps({"results": listed, "organic": listed}).encode()
                page = page() if callable(page) else page
                status, headers, body = (200, {}, page.encode()) if isinstance(page, str) else page
                self.send_response(status)
                for name, value in ({"content-type": "text/html", "content-length": len(body)} | headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        self.servers = [ThreadingHTTPServer((host, 0), Handler) for host in HOSTS]
        for server in self.servers:
            server.handle_error = lambda *_: None
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

    def url(self, site, path=""):
        return f"http://{HOSTS[site]}:{self.servers[site].server_port}{path}"

    def publish(self, site, path, page):
        self.pages[url := self.url(site, path)] = page
        self.results.append(url)
        return url

    def flags(self, shell, **changes):
        web = {"service": "searxng", "endpoint": self.url(0), "allow_hosts": HOSTS} | changes
        return (
            "--web",
            "--config",
            shell.write("web.json", {"schema_version": "reason-config-v1", "resolution": {"web": web}}),
        )

    def close(self):
        for server in self.servers:
            server.shutdown()
            server.server_close()
