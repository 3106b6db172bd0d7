"""A real nginx on loopback, with the lines that the docs give."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.waiting import wait_for
from feedsite.server.ports import free_port
from tests.deployment import docs
from tests.ops.helpers import is_ready

_BUFFERS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@dataclass(frozen=True)
class Tls:
    port: int
    certificate: Path
    key: Path

    @classmethod
    def self_signed(cls, host, folder):
        tls = cls(free_port(), folder / "certificate.pem", folder / "key.pem")
        request = ["openssl", "req", "-x509", "-nodes", "-newkey", "rsa:2048", "-days", "1"]
        names = ["-subj", f"/CN={host}", "-addext", f"subjectAltName=DNS:{host}"]
        files = ["-out", tls.certificate, "-keyout", tls.key]
        subprocess.run([*request, *names, *files], check=True, capture_output=True)
        return tls

    def directives(self):
        return f"""
            listen 127.0.0.1:{self.port} ssl;
            ssl_certificate {self.certificate};
            ssl_certificate_key {self.key};
        """


@contextmanager
def behind_nginx(site, folder, *, port, tls=None):
    """Yield the site at nginx's plain port. With `tls`, nginx also listens on that one's port."""
    program = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    assert program, "This test needs nginx."
    location = docs.block("docs/deployment.md", "proxy_pass")
    (folder / "nginx.conf").write_text(
        f"""
        daemon off; master_process off; pid nginx.pid; error_log stderr;
        events {{}}
        http {{
            access_log off;
            {" ".join(f"{name}_temp_path {name};" for name in _BUFFERS)}
            server {{
                listen 127.0.0.1:{port};
                {tls.directives() if tls else ""}
                {location.replace("http://127.0.0.1:8000", site.url)}
            }}
        }}
        """
    )
    proxied = replace(site, url=f"http://127.0.0.1:{port}")
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf"]) as nginx:
        try:
            wait_for(lambda: is_ready(proxied))
            yield proxied
        finally:
            nginx.terminate()
