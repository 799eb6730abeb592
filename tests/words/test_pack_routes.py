from contextlib import closing

import pytest

from tests.web.party import Party, wait_for

WORDS = "Käse;easy\nLöwe;easy\nBär;easy\nHund;easy\nHaus;easy\nBaum;easy\n".encode("cp1252")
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
    for guesser in ("Bo", "Cy", "Ann", "Bo"):
        party.send("set_die", face=2)
        assert party.send("reveal")["concept"] == "Löwe"
        party.send("guessed", name=guesser)


def test_a_bad_file_is_refused_by_row_and_nothing_is_kept(party):
    owner = party.phone("owner")
    refusal = upload(owner, "/api/packs?file=Tiere.csv", WORDS + b"Maus;7\n")
    assert refusal.status_code == 400
    assert refusal.json["error"]["message"].startswith('Tiere.csv: row 7: "7" is not a level')
    assert upload(owner, "/api/packs", b"a" * 600_000).status_code == 413
    assert [delete(owner, key).status_code for key in ("builtin", "gone")] == [400, 404]
    assert names(owner) == ["Everyday things"]


def test_packs_are_the_owners_alone(party):
    key = upload(party.phone("owner"), "/api/packs").json["key"]
    guest = party.phone()
    answers = [
        guest.get("/api/packs"),
        upload(guest, "/api/packs"),
        upload(guest, "/api/packs/preview"),
        delete(guest, key),
    ]
    assert [answer.status_code for answer in answers] == [403] * 4
