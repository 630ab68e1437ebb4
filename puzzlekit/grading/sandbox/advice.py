"""What to do when bubblewrap cannot start."""

from pathlib import Path

APPARMOR_RULE = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
CONTAINER_SIGNS = (Path("/.dockerenv"), Path("/run/.containerenv"))  # Docker's and Podman's
REFUSALS = ("namespace", "uid map", "not permitted", "permission denied")  # in bwrap's messages

ELSEWHERE = "use a virtual machine, or an account with nothing to lose"
NOT_LINUX = f"Isolation needs Linux with bubblewrap (bwrap). On this system, {ELSEWHERE}."
NOT_INSTALLED = (
    "Isolation needs bubblewrap (bwrap), which is not installed. "
    "Install it, for instance with `sudo apt install bubblewrap`."
)
IN_A_CONTAINER = (
    "This is a container, and most containers forbid the namespaces that bubblewrap needs. "
    "Run the command outside it; or else give the container no network, and no files but those "
    "of this class."
)
APPARMOR = (
    "AppArmor restricts user namespaces here, as it does on Ubuntu 24.04. "
    "To allow them for bubblewrap alone, run `sudo apt install apparmor-profiles`, then "
    "`sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/`, then "
    "`sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict`."
)
NO_NAMESPACES = (
    "This system seems to forbid user namespaces. Ask its administrator to allow them (see "
    f"`sysctl user.max_user_namespaces kernel.unprivileged_userns_clone`); or else {ELSEWHERE}."
)
NO_PYTHON = (
    "Python could not be started inside it. Make the virtual environment again, from a Python "
    f"that keeps all its files in one folder or under /usr; or else {ELSEWHERE}."
)
UNKNOWN = f"Try a newer bubblewrap; or else {ELSEWHERE}."


def advice_for(reason: str) -> str:
    """The likely cause of what bubblewrap said, and its cure."""
    reason = reason.lower()
    if "execvp" in reason or "python" in reason:
        return NO_PYTHON
    if not any(words in reason for words in REFUSALS):
        return UNKNOWN
    if any(sign.exists() for sign in CONTAINER_SIGNS):  # it shows its host's AppArmor too
        return IN_A_CONTAINER
    if _apparmor_restricts():
        return APPARMOR
    return NO_NAMESPACES


def _apparmor_restricts() -> bool:
    try:
        return APPARMOR_RULE.read_bytes().strip() == b"1"
    except OSError:
        return False
