"""pins.txt and environment.yml keep up with pyproject.toml."""

import re
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from setup_support import ROOT

SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
NEEDED = SETTINGS["project"]["dependencies"]
EXTRAS = {k: v for k, v in SETTINGS["project"]["optional-dependencies"].items() if k != "bench"}
SYSTEMS = [
    {"os_name": "nt", "sys_platform": "win32", "platform_machine": "AMD64"},
    {"os_name": "posix", "sys_platform": "darwin", "platform_machine": "arm64"},
    {"os_name": "posix", "sys_platform": "darwin", "platform_machine": "x86_64"},
    {"os_name": "posix", "sys_platform": "linux", "platform_machine": "x86_64"},
]


def on(system, lines):
    return [r for r in map(Requirement, lines) if not r.marker or r.marker.evaluate(system)]


@pytest.mark.parametrize("system", SYSTEMS, ids=lambda s: "-".join(s.values()))
def test_all_that_start_py_installs_has_one_pin_within_its_range(system):
    lines = (ROOT / "pins.txt").read_text(encoding="utf-8").splitlines()
    pins = on(system, [line for line in lines if not line.startswith("#")])
    optional = [line for extra in EXTRAS.values() for line in extra]
    for wanted in on(system, NEEDED + optional + SETTINGS["build-system"]["requires"]):
        found = [
            s for pin in pins if pin.name == canonicalize_name(wanted.name) for s in pin.specifier
        ]
        assert [s.operator for s in found] == ["=="], f"Pin {wanted.name}: see docs/setup.md."
        assert found[0].version in wanted.specifier, wanted


def test_the_pins_are_made_with_every_extra_but_bench():
    assert set(SETTINGS["tool"]["uv"]["pip"]["extra"]) == set(EXTRAS)


def test_conda_gets_the_same_packages_in_the_same_ranges():
    text = (ROOT / "environment.yml").read_text(encoding="utf-8")
    listed = map(Requirement, re.findall(r"- (\S+>=\S+)", text))
    conda = {canonicalize_name(r.name).removesuffix("-base"): r.specifier for r in listed}
    assert conda.pop("pytorch-cpu") == Requirement(EXTRAS["deep"][0]).specifier
    assert conda == {r.name: r.specifier for r in map(Requirement, NEEDED) if not r.marker}
