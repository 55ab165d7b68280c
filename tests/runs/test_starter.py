import yaml

from roughmaw.io.settings import merge_settings, read_settings
from roughmaw.locations import PROJECT
from roughmaw.runs.starter import GUIDE


def settings(*layers):
    defaults = read_settings(PROJECT / "config.yaml")
    return merge_settings(PROJECT / "workflow/schemas/config.schema.yaml", defaults, *layers)


def test_fastq_files_in_the_folder_become_a_study(roughmaw, tmp_path, monkeypatch):
    reads = ["a: #1.FQ", "run/barcode01/0.fastq.gz"]
    for name in [*reads, "reference.fasta", ".venv/test.fastq", "notes/a.txt"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    monkeypatch.chdir(tmp_path)
    assert "a study of a: #1.FQ and run" in roughmaw("run", "--init").stderr
    config = settings(read_settings(tmp_path / "config.yaml"))
    assert config["papers"] == []
    assert config["studies"]["study"]["reads"] == ["a: #1.FQ", "run"]


def test_the_guides_example_is_a_valid_config():
    config = settings(yaml.safe_load(GUIDE.partition("\n\n")[2]))
    assert config["studies"]["gut"]["compare"] == "diet"
