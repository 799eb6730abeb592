import errno
from contextlib import closing

import pytest

from companion.table.commands import RefusedError
from companion.words import packs
from tests.waiting import wait_for
from tests.web.party import Party

WORDS = "Käse;easy\nLöwe;easy\nBär;easy\nHund;easy\nHaus;easy\nBaum;easy\n".encode()
FROM_THE_PAGE = {"X-Requested-With": "test"}


@pytest.fixture
def party(home):
    with closing(Party(home)) as party:
        yield party


def upload(phone, path, content=WORDS):
    return phone.client.post(path, data=content, headers=FROM_THE_PAGE)


def delete(phone, key):
    return phone.client.delete(f"/api/packs/{key}", headers=FROM_THE_PAGE)


def names(owner):
    return [pack["name"] for pack in owner.get("/api/packs").json["packs"]]


def test_an_added_pack_is_dealt_from_even_after_it_is_deleted(party):
    owner = party.phone("owner")
    preview = upload(owner, "/api/packs/preview").json
    assert preview["cards"]["easy"] == [["Käse", "Löwe", "Bär", "Hund", "Haus", "Baum"]]
    assert names(owner) == ["Everyday things"]
    key = upload(owner, "/api/packs?file=Tiere.csv").json["key"]
    assert names(owner) == ["Everyday things", "Tiere"]
    assert "Hund" not in owner.get("/api/packs").text
    owner.send("change_settings", word_pack=key)
    party.start("nobjects", boxed=False, **{"shared-phone": True})
    assert delete(owner, key).status_code == 204
    wait_for(lambda: party.view["settings"]["word_pack"] == "builtin")
    with pytest.raises(RefusedError, match="no such word pack"):
        party.send("change_settings", word_pack=key)
    for guesser, concept in zip(("Bo", "Cy", "Ann", "Bo"), ("Löwe", "Käse", "Bär", "Hund"), strict=True):
        party.send("set_die", face=2)
        assert party.send("reveal")["concept"] == concept
        party.send("guessed", name=guesser)


def test_a_bad_file_is_refused_by_row_and_nothing_is_kept(party):
    owner = party.phone("owner")
    refusal = upload(owner, "/api/packs?file=Tiere.csv", WORDS + b"Maus;7\n")
    assert refusal.status_code == 400
    assert refusal.json["error"]["message"].startswith('Tiere.csv: row 7: "7" is not a level')
    assert upload(owner, "/api/packs", b"a" * 600_000).status_code == 413
    assert [delete(owner, key).status_code for key in ("builtin", "gone")] == [400, 404]
    assert names(owner) == ["Everyday things"]


def test_a_deletion_that_is_refused_deletes_nothing(party, home):
    owner = party.phone("owner")
    key = upload(owner, "/api/packs?name=Tiere").json["key"]
    (home / "settings.toml").write_text("=")
    assert "settings.toml" in delete(owner, key).json["error"]["message"]
    assert names(owner) == ["Everyday things", "Tiere"]


def test_adding_twice_adds_one(party):
    owner = party.phone("owner")
    for content in (WORDS, WORDS + b"Maus;easy"):
        assert len({upload(owner, "/api/packs?name=Tiere", content).json["key"] for _ in range(2)}) == 1
    assert names(owner) == ["Everyday things", "Tiere", "Tiere (2)"]


def test_a_full_disk_is_said(party, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(packs, "write_durably", full)
    refusal = upload(party.phone("owner"), "/api/packs")
    assert refusal.status_code == 409
    assert "No space left" in refusal.json["error"]["message"]


def test_an_export_holds_no_formula_and_makes_the_same_pack(party):
    owner = party.phone("owner")
    content = WORDS + b"=1+1;easy\n#1, or 2;easy\n-ish;easy\n"
    exported = owner.get(f"/api/packs/{upload(owner, '/api/packs', content).json['key']}.csv").data
    assert b"easy,'=1+1" in exported
    before, after = (upload(owner, "/api/packs/preview", each).json for each in (content, exported))
    assert before["cards"] == after["cards"]
    assert "too small" in after["warning"]
    built_in = upload(owner, "/api/packs/preview", owner.get("/api/packs/builtin.csv").data).json
    assert (built_in["concepts"], built_in["warning"]) == (
        {"easy": 180, "hard": 360, "challenging": 180},
        None,
    )


def test_a_packs_name_is_made_safe_for_its_download(party):
    owner = party.phone("owner")
    key = upload(owner, "/api/packs?name=../a%22;b%5C.exe").json["key"]
    assert (
        owner.get(f"/api/packs/{key}.csv").headers["Content-Disposition"]
        == "attachment; filename=a-b-exe.csv"
    )


def test_packs_are_the_owners_alone(party):
    key = upload(party.phone("owner"), "/api/packs").json["key"]
    guest = party.phone()
    answers = [
        guest.get("/api/packs"),
        upload(guest, "/api/packs"),
        upload(guest, "/api/packs/preview"),
        delete(guest, key),
        guest.get(f"/api/packs/{key}.csv"),
    ]
    assert [answer.status_code for answer in answers] == [403] * 5
