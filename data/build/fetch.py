"""Fetch source packages into a cache folder, once each."""

import subprocess
from pathlib import Path


def spacy_pipeline(name: str, version: str, cache: Path) -> Path:
    """Return the folder of a spaCy pipeline, as packaged by conda-forge."""
    prefix = cache / "pipelines" / name
    pipeline = prefix / name / f"{name}-{version}"
    if not pipeline.exists():
        command = ["micromamba", "create", "--yes", "--no-deps", "--channel", "conda-forge"]
        subprocess.run([*command, "--prefix", prefix, f"spacy-model-{name}={version}"], check=True)
    return pipeline


def debian_share(name: str, version: str, cache: Path) -> Path:
    """Return the `usr/share` folder of a Debian package, unpacked without installing it."""
    downloads = cache / "debian"
    if not (downloads / name).exists():
        downloads.mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "download", f"{name}={version}"], cwd=downloads, check=True)
        archive = f"{name}_{version}_all.deb"
        subprocess.run(["dpkg-deb", "--extract", archive, name], cwd=downloads, check=True)
    return downloads / name / "usr" / "share"
