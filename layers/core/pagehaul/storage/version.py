"""The version of the stored data's format. A release that changes the format raises it and migrates here."""

from pagehaul.storage.ports import Key, Lacks, Table, Write, try_write

FORMAT_VERSION = 1
FORMAT_KEY = Key("format")


class NewerFormat(Exception):
    """A later release wrote this store, and this one could damage it."""


def check_format(table: Table) -> None:
    """Stamps a new store, and refuses one from the future."""
    stamp = table.get(FORMAT_KEY)
    if stamp is None:
        try_write(table, Write(FORMAT_KEY, set={"version": FORMAT_VERSION}, when=[Lacks("version")]))
    elif stamp["version"] > FORMAT_VERSION:
        raise NewerFormat(
            f"the stored data has format version {stamp['version']}, and this release reads up to "
            f"{FORMAT_VERSION}: upgrade Pagehaul"
        )
