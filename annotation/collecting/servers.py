"""Which Mastodon servers the site may call. Study admins type the address, and need not be trusted."""

import ipaddress
import re
import socket

from django.conf import settings

from annotation.errors import Refused

ADDRESS = re.compile(r"https://[\w-]+(\.[\w-]+)+(:\d{1,5})?")
ASK_THE_OPERATOR = "Whoever runs Xenoweb can allow it with XENOWEB_MASTODON_SERVERS."


def clean_server(typed: str) -> str:
    address = typed.strip().rstrip("/").lower()
    if "://" not in address:
        address = f"https://{address}"
    if not (address in settings.MASTODON_SERVERS or ADDRESS.fullmatch(address)):
        raise Refused("Give the Mastodon server's public https address, with nothing after its name.")
    return address


def public_address(host: str) -> str:
    """The IP address to connect to. Looking the name up a second time could give a private one."""
    found = [str(entry[4][0]) for entry in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    if not all(map(is_public, found)):
        raise Refused(f"{host} is on a private network, so it was not contacted. {ASK_THE_OPERATOR}")
    return found[0]


def is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address) and (address.is_site_local or address.sixtofour):
        return False
    # The reserved ranges include IPv4 addresses that are written as IPv6.
    return address.is_global and not (address.is_multicast or address.is_reserved)
