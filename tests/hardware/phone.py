"""A phone's camera app on loopback: MJPEG over http or rtsp, behind a password."""

import base64
import contextlib
import itertools
import socketserver
import struct
import threading
import time

import cv2
import numpy as np

LOGIN = "ann:hunter2"
WIDTH, HEIGHT = 64, 48
_DESCRIPTION = b"v=0\r\ns=phone\r\nt=0 0\r\nm=video 0 RTP/AVP 26\r\na=control:video\r\n"


class PhoneApp(socketserver.ThreadingTCPServer):
    """Sends a plain picture of grey `level`, 50 times a second. `film` is sent at any path but /video."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.socket = tls.wrap_socket(self.socket, server_side=True) if tls else self.socket
        self.level, self.state, self.film, self.connections = 40, "sending", [], 0
        threading.Thread(target=self.serve_forever, args=[0.02]).start()

    def address(self, scheme, login=LOGIN, path="video"):
        return f"{scheme}://{login}@127.0.0.1:{self.server_address[1]}/{path}"

    def jpegs(self):
        while self.state != "off":
            if self.state == "sending":
                yield jpeg(self.level)
            time.sleep(0.02)

    def close(self):
        self.state = "off"
        self.shutdown()
        self.server_close()


def jpeg(level):
    picture = np.full((HEIGHT, WIDTH, 3), level, np.uint8)
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 75])[1].tobytes()


def raw_h264(level):
    """One H.264 key frame with its headers and no times, in uncompressed macroblocks."""

    def number(value):
        return f"{value + 1:b}".zfill(2 * (value + 1).bit_length() - 1)

    def padded(bits):
        return int(bits + "0" * (-len(bits) % 8), 2).to_bytes(-(-len(bits) // 8), "big")

    across, down, block = WIDTH // 16, HEIGHT // 16, bytes([level] * 256 + [128] * 128)
    sequence = b"\x67\x42\x00\x0a" + padded(f"11{number(2)}10{number(across - 1)}{number(down - 1)}11001")
    first = padded(f"1{number(7)}10000{number(level)}001{number(25)}")
    picture = b"\x65" + first + block + (padded(number(25)) + block) * (across * down - 1) + b"\x80"
    return b"".join(b"\0\0\0\1" + unit for unit in (sequence, b"\x68\xce\x38\x80", picture))


class _Connection(socketserver.StreamRequestHandler):
    def handle(self):
        self.server.connections += 1
        with contextlib.suppress(OSError):
            while request := b"".join(itertools.takewhile(bytes.strip, self.rfile)).decode().splitlines():
                method, path, self.protocol = request[0].split()
                self.headers = dict(line.split(": ", 1) for line in request[1:])
                if self.headers.get("Authorization") != f"Basic {base64.b64encode(LOGIN.encode()).decode()}":
                    self.answer('WWW-Authenticate: Basic realm="phone"', status="401 Unauthorized", body=b"")
                elif method == "GET":
                    return self.send_http(path)
                elif method == "PLAY":
                    return self.send_rtp()
                else:
                    transport = "Transport: RTP/AVP/TCP;unicast;interleaved=0-1"
                    self.answer(transport, "Session: 1", body=_DESCRIPTION if method == "DESCRIBE" else b"")
        return None

    def answer(self, *headers, status="200 OK", body=None):
        lines = [f"{self.protocol} {status}", f"CSeq: {self.headers.get('CSeq', 0)}", *headers]
        lines += [] if body is None else [f"Content-Length: {len(body)}"]
        self.wfile.write("\r\n".join([*lines, "", ""]).encode() + (body or b""))

    def send_http(self, path):
        if path != "/video":
            self.answer()
            self.wfile.writelines(self.server.film)
            return
        self.answer("Content-Type: multipart/x-mixed-replace; boundary=frame")
        for picture in self.server.jpegs():
            head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(picture)}\r\n\r\n"
            self.wfile.write(head.encode() + picture + b"\r\n")

    def send_rtp(self):
        """RFC 2435, one packet a picture: 4:2:0, with the standard tables at quality 75."""
        self.answer("Session: 1", body=b"")
        for number, picture in enumerate(self.server.jpegs()):
            packet = struct.pack(">BBHII", 0x80, 0x80 | 26, number, number * 1800, 1)
            packet += struct.pack(">IBBBB", 0, 1, 75, WIDTH // 8, HEIGHT // 8)
            packet += picture[picture.index(b"\xff\xda") + 14 : -2]
            self.wfile.write(struct.pack(">cBH", b"$", 0, len(packet)) + packet)
