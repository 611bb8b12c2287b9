import sys

import pytest

from reason.settings.places import config_folder, data_folder


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have other folders")
def test_folders_follow_xdg_unless_reason_home_is_set(monkeypatch, tmp_path):
    monkeypatch.delenv("REASON_HOME", raising=False)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    assert (config_folder(), data_folder()) == (tmp_path / "config/reason", tmp_path / "data/reason")
    monkeypatch.setenv("REASON_HOME", str(tmp_path))
    assert config_folder() == data_folder() == tmp_path
