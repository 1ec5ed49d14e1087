"""One message of a list: who wrote it, to whom, and the words that are its writer's own."""

import html
import re
from contextlib import suppress
from email import message_from_bytes
from email.errors import MessageError
from email.header import decode_header, make_header
from email.message import Message
from email.utils import mktime_tz, parseaddr, parsedate_tz
from functools import cached_property, lru_cache

from ftfy import guess_bytes

from connectors.authors import EMAIL, by_address, is_robot, unscrambled
from connectors.base import digest
from recommender.records import DAY, Account

MAX_HEADER = 2_000  # characters read of one
MAX_BODY = 20_000
UNWANTED = {"X-No-Archive": "yes", "X-Archive": "no", "X-Spam-Flag": "yes"}
LIST_HEADERS = ("List-Id", "List-Post", "Mailing-List", "X-Mailing-List", "X-BeenThere")

# pipermail writes "ana at example.com (Ana)", with "at" in the list's language.
PIPERMAIL = re.compile(r"^([^\s@<\"]+) [^\s@]{1,8} ([\w-]+(?:\.[\w-]+)+)(?= \(|$)")
ADDRESS_FIRST = re.compile(r"(?P<address>\S+@\S+) \((?P<name>.*)\)")
ADDRESS_LAST = re.compile(r"(?P<name>[^<>]*) (?P<address>[^\s<>]+@[^\s<>]+)")
MESSAGE_ID = re.compile(r"<([^<>]{1,300})>")

NOT_THEIR_OWN_FROM_HERE = re.compile(
    r"(?im)^(?:-- ?$|[-_=*~]{10}|-{2,} ?(?:original|forwarded|urspr|message d)|begin forwarded|diff --git "
    r"|-+begin pgp signature|\*?(?:from|von|de) ?:.*\n\*?(?:sent|date|gesendet|envoyé|to) ?:|sent from my "
    r"|(?:(?:best|kind|warm|many|with) )?(?:regards|wishes|thanks|thank you|cheers|best|sincerely)[,.!]? ?$)"
)
QUOTED = re.compile(
    r"(?im)^(?:(?: ?\w{0,4}>|\|).*|(?:on|am|le|el) .*\n.*(?:wrote|schrieb|écrit|escribió) ?: ?$"
    r"|(?=.*: ?$).*\b(?:wrote|writes|said|schrieb.{0,80}|écrit|escribió) ?: ?$|(?:hi|hello|hey|dear)\b.{0,30}$)"
)
PASTED = re.compile(
    r"(?m)^(?:\s\s|\t|Traceback|\w+(?:Error|Exception)\b|-+BEGIN|Hash:|[$#] |<[/?!a-z]|[\w.]+ = "
    r"|import [\w.]+(?:$|,| as )|from [\w.]+ import |(?:class|def) \w+[(:]|.*[;{}]$).*"
)
SUBJECT_PREFIX = re.compile(r"(?i)\[[^\]]{0,60}\]|^\W*(?:fwd?|wg):")
IS_ANSWER = re.compile(r"(?i)^(?:\[[^\]]*\]|\s)*(?:re|aw|sv):|\bdigest, vol\b")
HTML_QUOTE = re.compile(r"(?i)<blockquote|<div[^<>]{0,99}(?:gmail_quote|gmail_signature|RplyFwdMsg)")
URL = re.compile(r"(?<![=(][\"'])https?://[^\s<>\"\]]+")  # not one in code, such as xmlns="..."
LIST_FURNITURE = re.compile(r"/(?:listinfo|mailman3?|pipermail/[^/]+/attachments)/|\.(?:dtd|xsd)$|www\.w3\.org/[12]")


class Unusable(Exception):
    """Why a message is skipped."""


class Mail:
    """Reads the headers at once, and the body only if asked."""

    def __init__(self, raw: bytes) -> None:
        self._raw = raw.replace(b"\r\n", b"\n")
        head = self._raw.partition(b"\n\n")[0]
        given = message_from_bytes(re.sub(rb"(?im)^content-type:", b"X:", head)).items()
        self._headers = {name.lower(): value for name, value in reversed(given)}  # of two, the first counts
        own = self._ids("Message-ID")
        self.key = own[0] if own else digest(repr(head))
        references, answered = self._ids("References"), self._ids("In-Reply-To")
        self.parent = next(iter(answered or references[::-1]), None)
        self.root = next(iter(references), self.parent)

    def _header(self, name: str) -> str:
        value = self._headers.get(name.lower(), "")
        if not isinstance(value, str):  # bytes outside ASCII, in no declared encoding
            value = _text(b"".join(part for part, _ in decode_header(value)))
        return " ".join(value[:MAX_HEADER].split())

    def _ids(self, name: str) -> list[str]:
        return [digest(found.replace(" ", "")) for found in MESSAGE_ID.findall(self._header(name))]

    @cached_property
    def recipients(self) -> set[str]:
        return set(EMAIL.findall(unscrambled(f"{self._header('To')}, {self._header('Cc')}").lower()))

    def author(self, connector: str, list_name: str) -> Account | None:
        """None for robots, spam and those who ask not to be archived. Raises Unusable unless it is a list's mail."""
        if self._header("Auto-Submitted").lower() not in ("", "no"):
            return None
        if any(self._header(name).lower() == value for name, value in UNWANTED.items()):
            return None
        # pipermail drops the headers that name recipients, and HyperKitty those that name the list.
        is_addressed = any(name.lower() in self._headers for name in ("To", "Cc", "Bcc", "Received", "Delivered-To"))
        to_list = any(address.startswith(f"{list_name}@") for address in self.recipients)
        if is_addressed and not to_list and not any(name.lower() in self._headers for name in LIST_HEADERS):
            raise Unusable("it was not sent to a mailing list")
        name, address = _sender(self._header("From"))
        writer, via, _ = name.partition(" via ")
        if via or address.lower().startswith(f"{list_name}@"):  # the list put its own address in place of the writer's
            others = (_sender(self._header(header)) for header in ("X-Original-From", "Reply-To", "Cc"))
            hidden, name = address.lower(), writer.strip("\"' ")
            address = next((to for called, to in others if to.lower() != hidden and to and called in ("", name)), "")
        if is_robot(name, address):
            return None
        if account := by_address(connector, name, address):
            return account
        raise Unusable("its writer's address is missing, or hidden beyond repair")

    def time(self, now: float) -> float:
        with suppress(ValueError, OverflowError):
            date = parsedate_tz(self._header("Date"))
            if date and 0 < (time := mktime_tz((*date[:9], date[9] or 0))) <= now + DAY:
                return time
        raise Unusable("its date is missing or impossible")

    def words_and_links(self) -> tuple[str, list[str]]:
        """Without quotations, signature or footer. A subject counts only for whoever chose it."""
        body = NOT_THEIR_OWN_FROM_HERE.split(QUOTED.sub("", self._body()), maxsplit=1)[0]
        links = [_trimmed(url) for url in URL.findall(body) if not LIST_FURNITURE.search(url)]
        prose = re.sub(r"(?<=\S) ?\n(?=[a-z])", " ", PASTED.sub("", body))  # undo the wrapping of lines
        subject = _decoded(self._header("Subject"))
        subject = "" if self.parent or IS_ANSWER.search(subject) else SUBJECT_PREFIX.sub("", subject)
        return f"{subject}\n{prose}", links

    def _body(self) -> str:
        try:
            parts = [part for part in message_from_bytes(self._raw).walk() if not part.get_filename()]
            for kind in ("text/plain", "text/html"):
                if part := next((part for part in parts if part.get_content_type() == kind), None):
                    text = _payload(part) if kind == "text/plain" else _without_markup(_payload(part))
                    return "\n".join(line[:MAX_HEADER] for line in text[:MAX_BODY].splitlines())
        except (MessageError, RecursionError, TypeError, ValueError):  # the email package lets all of these out
            raise Unusable("its parts are malformed or nested too deeply") from None
        return ""


def _text(data: bytes) -> str:
    try:
        return guess_bytes(data)[0]
    except UnicodeError:
        return ""


def _payload(part: Message) -> str:
    data = part.get_payload(decode=True)
    data = data if isinstance(data, bytes) else b""
    with suppress(LookupError, ValueError):
        return data.decode(part.get_content_charset("utf-8")).encode(errors="replace").decode()
    return _text(data)


def _without_markup(page: str) -> str:
    page = HTML_QUOTE.split(page[: 5 * MAX_BODY].rpartition("</style>")[2], maxsplit=1)[0]
    page = re.sub(r"(?i)<(?:br|/p|/div|/li)\b[^<>]*>", "\n", " ".join(page.split()))
    page = re.sub(r"(?i)<a [^<>]{0,200}?href=\"(http[^\"<>]+)\"[^<>]*>", r" \1 ", page)
    return re.sub(r"(?m)^ +", "", html.unescape(re.sub(r"<[^<>]*>", "", page)))


def _decoded(header: str) -> str:
    with suppress(MessageError, LookupError, ValueError):
        return str(make_header(decode_header(header))).encode(errors="replace").decode()
    return header


@lru_cache(maxsize=10_000)
def _sender(header: str) -> tuple[str, str]:
    """A name and an address."""
    header = header[:250]  # parseaddr recurses into brackets
    header = PIPERMAIL.sub(r"\1@\2", header) if PIPERMAIL.match(header) else unscrambled(header)
    old_style = ADDRESS_FIRST.fullmatch(header) or ADDRESS_LAST.fullmatch(header)
    name, address = (old_style["name"], old_style["address"].strip("<>")) if old_style else parseaddr(header)
    name = _decoded(name).replace("\\", "")
    surname, comma, given = name.strip("\"' ").partition(", ")
    return f"{given} {surname}" if comma and " " not in surname else name, address


def _trimmed(url: str) -> str:
    url = url.rstrip(".,;:!?'*")
    return url.rstrip(").,") if url.count(")") > url.count("(") else url
