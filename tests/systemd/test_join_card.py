import io
import json
import runpy
import shutil
import subprocess
from pathlib import Path

import cv2
import pytest

# Bookworm's reportlab, as it is imported.
pytestmark = pytest.mark.filterwarnings("ignore:the load_module:DeprecationWarning")

SCRIPT = Path(__file__).parents[2] / "systemd/join_card.py"
LINKS = {"address": "http://192.0.2.7:8080/"} | {
    role: f"http://192.0.2.7:8080/join/{role}key" for role in ("owner", "table")
}
PROFILE = (
    "[wifi]\nssid=Tabletop Companion\n[wifi-security]\npsk=abc234def567\n[ipv4]\naddress1=10.42.0.1/24\n"
)


@pytest.fixture
def make_card(tmp_path, monkeypatch, capsys):
    def make():
        monkeypatch.setattr("sys.stdin", io.StringIO(json.dumps(LINKS)))
        monkeypatch.setattr("socket.gethostname", lambda: "tabletop")
        runpy.run_path(str(SCRIPT))["main"](tmp_path / "profile", tmp_path / "card.pdf")
        return capsys.readouterr().out

    return make


def test_it_prints_the_address_and_both_links(make_card):
    printed = make_card()
    assert all(link in printed for link in LINKS.values())
    assert "Hotspot" not in printed


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs pdftoppm")
@pytest.mark.skipif(cv2.__version__.startswith("4.6."), reason="Bookworm's OpenCV cannot decode QR codes")
def test_the_printed_codes_scan_and_none_is_the_owners(make_card, tmp_path):
    (tmp_path / "profile").write_text(PROFILE)
    assert "password abc234def567, then http://10.42.0.1:8080/" in make_card()
    subprocess.run(
        ["pdftoppm", "-gray", "-r", "127", "-singlefile", "card.pdf", "page"], cwd=tmp_path, check=True
    )
    page = cv2.imread(str(tmp_path / "page.pgm"))  # Five pixels a millimetre.
    squares = [page[top : top + 230, left : left + 230] for top in (190, 690) for left in (272, 547)]
    assert [cv2.QRCodeDetector().detectAndDecode(square)[0] for square in squares] == [
        "http://tabletop.local:8080/join/tablekey",
        LINKS["table"],
        "WIFI:T:WPA;S:Tabletop Companion;P:abc234def567;;",
        "http://10.42.0.1:8080/join/tablekey",
    ]
