"""The peers render with the same Chromium as Pagehaul, and with no way out of the machine."""

import os

CHROMIUM = os.environ["CHROMIUM"]
OFFLINE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
