"""Tests `ground3d eval` in geometric mode."""

import csv
import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from support.bags import detections, patrol, record, text, thing
from support.benchmark import FILES, results, summary, write_benchmark
from support.office import office

from ground3d.io.tables import write_table
from ground3d.world.objects import ObjectTable

EVAL = ["eval", *FILES, "--out", "run"]


def report_data():
    page = Path("run/report.html").read_text(encoding="utf-8")
    return json.loads(re.search(r'<script id="data".*?>(.*?)</script>', page, re.DOTALL)[1])


def test_a_run_writes_its_figures_and_what_it_was_made_from(cli):
    printed = cli(*EVAL, "--scans", "scans")
    figures, made_from = summary(), json.loads(Path("run/run.json").read_text())

    assert [figures[name] for name in ("queries", "acc_at_25", "acc_at_50", "acc_by_id")] == [6, 66.67, 66.67, 66.67]
    assert figures["statuses"] == {"found": 100, "ambiguous": 0, "not_found": 0}
    assert (figures["acc_when_found"], figures["stages"]["geometry"]["queries"]) == (66.67, 6)
    assert "66.7" in printed.out
    assert (results()[0]["candidates"][0]["id"], results()[0]["decided_by"]) == (4, "geometry")
    assert (made_from["settings"]["mode"], len(made_from["inputs"])) == ("geometric", 7)
    assert [next(iter(item)) for item in report_data()] == ["photograph", "objects", "case", "case", "case"] * 2
    assert report_data()[0]["photograph"]["url"].startswith("data:image/jpeg")


def test_a_detectors_ids_are_not_scored(cli):
    for room in ("hall", "study"):
        write_table(f"objects/{room}.json", ObjectTable(replace(item, id=item.id + 1) for item in office().objects))
    cli(*EVAL)

    assert (summary()["acc_at_50"], summary()["acc_by_id"]) == (66.67, None)


def test_a_saved_scene_serves_as_a_room_with_its_cloud(cli):
    Path("objects/hall.json").unlink()
    office().save("objects/hall.scene")
    cli(*EVAL)

    assert summary()["acc_by_id"] == 66.67
    assert [bool(item["photograph"]) for item in report_data() if "photograph" in item] == [True, False]


def test_a_query_that_fails_counts_as_wrong(cli):
    write_benchmark(queries=[("the sofa", 4), ("?", 4), ("sofa " * 500, 4), ("", 4)])
    cli(*EVAL)

    assert (summary()["acc_at_25"], summary()["failed"], summary()["causes"]["failed"]) == (25, 6, 6)
    assert "empty" in results()[1]["explanation"]


def test_a_limit_needs_only_the_rooms_that_it_reaches(cli):
    Path("objects/study.json").unlink()
    cli(*EVAL, "--limit", 2)

    assert [row["command"] for row in results()] == ["the sofa", "the desk"]
    assert summary()["intervals"]["acc_at_25"] is None


@pytest.mark.parametrize(
    ("damage", "more", "cause"),
    [
        (lambda: Path("objects/study.json").unlink(), [], "missing for 1 of the 2 rooms (study)"),
        (lambda: Path("truth/study.json").unlink(), [], "missing for 1 of the 2 rooms (study)"),
        (lambda: Path("truth/study.json").write_text("[]"), [], "none with that id"),
        (lambda: Path("objects/study.json").write_text("[{"), [], "not JSON"),
        (lambda: Path("scans/study.ply").unlink(), ["--scans", "scans", "--mode", "rdt"], "scan is missing for 1 of"),
        (lambda: shutil.rmtree("scans"), ["--scans", "scans"], "no such folder"),
        (lambda: None, ["--mode", "rdt", "--set", "fallback=true"], "Nothing may fall back"),
        (lambda: None, ["--parses", "stored"], "parsed_query"),
        (lambda: None, ["--limit", 0], "limit"),
        (lambda: None, ["--turn", "nan"], "turn"),
    ],
)
def test_what_is_missing_is_reported_before_the_run_starts(cli, damage, more, cause):
    damage()

    assert cause in cli(*EVAL, *more, code=2).err
    assert not Path("run").exists()


def test_a_turned_room_is_scored_against_its_turned_truth(cli):
    cli(*EVAL, "--scans", "scans", "--turn", 90)
    sofa = results()[0]["chosen"]

    assert summary()["acc_at_50"] == 66.67
    assert [*sofa["center"], sofa["yaw"]] == pytest.approx([2, 0, 0.4, 1.5708], abs=1e-4)


def test_without_its_target_a_table_keeps_no_object_of_its_label_and_no_mislabelled_copy(cli):
    write_benchmark(["hall"], [("the chair", 2), ("the sofa", 4)])
    write_table(
        "objects/hall.json", office(replace(office().objects.with_id(2), id=20, detected_label="stool")).objects
    )
    cli(*EVAL, "--without-target")
    tables = [[row[0] for row in item["objects"]] for item in report_data() if "objects" in item]

    assert tables == [[0, 1, 4], [0, 1, 2, 13, 20]]
    assert summary()["ceiling_at_25"] == 0


def test_sentences_stay_text_in_the_page_and_the_spreadsheet(cli):
    sentences = ["</script><img src=x onerror=alert(1)> <!-- sofa", "=1+1 sofa", '@sofa;=2 "é"\n{{ 7 }}']
    write_benchmark(["hall"], [(sentence, 4) for sentence in sentences])
    cli(*EVAL)
    with Path("run/results.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [row["command"] for row in csv.DictReader(file)]

    assert [item["case"]["command"] for item in report_data() if "case" in item] == sentences
    assert "<img" not in Path("run/report.html").read_text(encoding="utf-8")
    assert cells == [sentences[0], f"'{sentences[1]}", f"'{sentences[2]}"]


def test_scannet_as_downloaded_serves_as_scans_truth_and_objects(cli, data):
    Path("download").mkdir()
    Path("download/scans").symlink_to(data / "scannet")
    objects = json.loads((data / "objects/truth/scene0000_00.json").read_text())
    toilet = next(row["bbox_id"] for row in objects if row["target"] == "toilet")
    Path("queries.csv").write_text(f"scan_id,target_id,utterance\nscene0000_00,{toilet},the toilet\n")
    for out, tables in (("run", data / "objects/truth"), ("other", "download/scans")):
        cli("eval", *FILES[:2], "--objects", tables, "--truth", "download", "--scans", "download", "--out", out)

        assert results(out)[0]["score"]["iou"] > 0.99


def test_a_room_gives_the_same_answers_from_its_files_and_from_its_bag(cli):
    write_benchmark(["hall"])
    cli(*EVAL, "--scans", "scans")
    tables = ["--objects", "objects/hall.json", "--truth", "truth/hall.json"]
    cli("bag", "export", "scans/hall.ply", *tables, "--queries", "queries.csv", "--out", "bag")
    cli("eval", "--queries", "bag", "--out", "from_bag")

    assert [row["candidates"] for row in results("from_bag")] == [row["candidates"] for row in results()]
    assert json.loads(cli("compare", "run", "from_bag", "--json").out)["difference"]["acc_by_id"] == 0


def test_a_bag_is_scored_where_it_has_true_boxes_and_listed_where_it_has_none(cli):
    cli("eval", "--queries", record(Path("patrol"), patrol()), "--out", "partly")
    bare = record(Path("bare"), [(1, "/objects", detections(thing(1, "chair"))), (2, "/command", text("the chair"))])
    cli("eval", "--queries", bare, "--out", "run")
    case = report_data()[-1]["case"]

    assert [summary("partly")[name] for name in ("queries", "scored", "acc_at_50")] == [3, 1, 100]
    assert [summary()[name] for name in ("queries", "scored", "acc_at_50")] == [1, 0, None]
    assert (case["outcome"], case["chosen"][:2]) == ("unscored", [1, "chair"])
