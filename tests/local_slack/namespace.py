"""A network with nothing in it but loopback.

local-slack listens on every address and asks for no password, so it is started nowhere else.
"""

import os
import shutil
import socket
import struct
import subprocess
import sys

_OUTSIDE = "LOCAL_SLACK_OUTER_NETWORK"
_GET_FLAGS, _SET_FLAGS, _UP = 0x8913, 0x8914, 1  # SIOCGIFFLAGS, SIOCSIFFLAGS, IFF_UP
_REQUEST = struct.Struct("16sH22x")  # struct ifreq


def check_possible():
    if not shutil.which("unshare"):
        sys.exit("make test-slack needs unshare, to keep local-slack off the network. Install util-linux.")
    trial = subprocess.run([*_unshare(), "true"], capture_output=True, text=True)
    if trial.returncode:
        cause = trial.stderr.strip().partition("\n")[0]
        sys.exit(
            f"make test-slack cannot make a network namespace ({cause}). It needs util-linux 2.35 or later, and"
            " user namespaces or root. A container has to allow them too."
        )


def become(command):
    """Replace this process with the command, in a new namespace."""
    os.execvpe("unshare", [*_unshare(), *command], os.environ | {_OUTSIDE: _network()})


def is_sealed():
    """Whether `become` made this network, and no interface but loopback is up in it."""
    if _OUTSIDE not in os.environ or os.environ[_OUTSIDE] == _network():
        return False
    return not any(_interface(name, _GET_FLAGS) & _UP for _, name in socket.if_nameindex() if name != "lo")


def raise_loopback():
    """As `ip link set lo up` does, which not every machine has."""
    _interface("lo", _SET_FLAGS, _interface("lo", _GET_FLAGS) | _UP)


def _unshare():
    # Anyone but root needs a user namespace, and its capabilities to raise loopback.
    return ["unshare", "--net", *(["--map-current-user", "--keep-caps"] if os.geteuid() else [])]


def _network():
    return os.readlink("/proc/self/ns/net")


def _interface(name, request, flags=0):
    import fcntl  # Windows has none, and has to get as far as being told so

    with socket.socket() as any_socket:
        return _REQUEST.unpack(fcntl.ioctl(any_socket, request, _REQUEST.pack(name.encode(), flags)))[1]
