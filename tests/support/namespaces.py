"""A small internet in network namespaces, cut off from the machine's own interfaces."""

import os
import subprocess
from dataclasses import dataclass
from uuid import uuid4

from twisted.trial.unittest import SkipTest

from tests.support.daemons import Process, require_tool

# A home router: nothing comes in that was not asked for.
_NAT_RULES = """
table ip home {{
    chain translate {{ type nat hook postrouting priority srcnat; oifname wan masquerade {flags}; }}
    chain guard {{ type filter hook input priority filter; iifname wan drop; }}
    chain screen {{ type filter hook forward priority filter; iifname wan ct state new drop; }}
}}
"""


class Namespace:
    """A machine with only a loopback interface. It is deleted when the test ends."""

    def __init__(self, test):
        if os.geteuid() != 0:
            raise SkipTest("making network namespaces needs root")
        self._test, self._ip = test, require_tool("ip")
        self.name = f"linbound-{uuid4().hex[:12]}"
        self.prefix = [self._ip, "netns", "exec", self.name]
        made = subprocess.run([self._ip, "netns", "add", self.name], capture_output=True, text=True)
        if made.returncode:
            raise SkipTest(f"cannot make a network namespace: {made.stderr.strip()}")
        test.addCleanup(subprocess.run, [self._ip, "netns", "delete", self.name], check=True)
        self.ip("link set lo up")

    def ip(self, *commands):
        self.run(self._ip, "-batch", "-", input="\n".join(commands))

    def run(self, *command, input=None):
        subprocess.run([*self.prefix, *command], input=input, text=True, check=True)

    def set(self, parameter, value):
        self.run("sh", "-c", f"echo {value} > /proc/sys/net/{parameter}")

    def spawn(self, *command):
        return Process(self._test, [*self.prefix, *command])

    def connect(self, interface, address, other, other_interface, other_address):
        """Lay a cable to another machine, which uses this one as its gateway."""
        self.ip(
            f"link add name {interface} type veth peer name {other_interface} netns {other.name}",
            f"address add {address}/24 dev {interface}",
            f"link set {interface} up",
        )
        other.ip(
            f"address add {other_address}/24 dev {other_interface}",
            f"link set {other_interface} up",
            f"route add default via {address}",
        )


@dataclass
class Home:
    router: Namespace
    computer: Namespace


class Internet:
    """A router with a public `ADDRESS`, to which homes are connected."""

    ADDRESS = "203.0.113.1"

    def __init__(self, test):
        self._test, self._homes = test, 0
        self.core = Namespace(test)
        self.core.ip(f"address add {self.ADDRESS}/32 dev lo")
        self.core.set("ipv4/ip_forward", 1)

    def add_home(self, random_ports=False, udp_timeout=30):
        """A computer behind a NAT. Every home uses the same private addresses."""
        self._homes += 1
        router, computer = Namespace(self._test), Namespace(self._test)
        public = f"198.18.{self._homes}"
        self.core.connect(f"home{self._homes}", f"{public}.1", router, "wan", f"{public}.2")
        router.connect("lan", "192.168.1.1", computer, "lan", "192.168.1.2")
        rules = _NAT_RULES.format(flags="fully-random" if random_ports else "")
        router.run(require_tool("nft"), "-f", "-", input=rules)
        router.set("ipv4/ip_forward", 1)
        for state in "", "_stream":
            router.set(f"netfilter/nf_conntrack_udp_timeout{state}", udp_timeout)
        return Home(router, computer)
