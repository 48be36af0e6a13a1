"""Stands before a Dovecot on loopback, and answers some commands as another server would."""

import re
import socket
import socketserver
import threading
from contextlib import suppress


class ImapProxy(socketserver.ThreadingTCPServer):
    """`answers` maps a pattern for a command to the words that follow the tag in its answer."""

    daemon_threads = True

    def __init__(self, dovecot):
        super().__init__(("127.0.0.1", 0), _Conversation)
        self.dovecot, self.answers = dovecot, {}
        self.account = dovecot.account(port=self.server_address[1], security="none")
        threading.Thread(target=self.serve_forever, args=(0.02,)).start()

    def server_close(self):
        self.shutdown()
        super().server_close()


class _Conversation(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        with socket.create_connection(("127.0.0.1", self.server.dovecot.port)) as behind, suppress(OSError):
            threading.Thread(target=self._pass_back, args=(behind,), daemon=True).start()
            for line in self.rfile:
                answers = (said for command, said in self.server.answers.items() if re.search(command, line.decode()))
                if said := next(answers, None):
                    self.wfile.write(line.split()[0] + f" {said}\r\n".encode())
                else:
                    behind.sendall(line)

    def _pass_back(self, behind):
        with suppress(OSError, ValueError):
            while data := behind.recv(65536):
                self.wfile.write(data)
