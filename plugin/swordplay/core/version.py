"""The release number, which the package metadata reads."""

VERSION = "0.1.0"
