"""The daemon's certificate, kept current, and the OpenSSL contexts that serve it."""

from datetime import UTC, datetime
from pathlib import Path
from ssl import SSLContext, SSLError
from typing import Any, NamedTuple

from OpenSSL import SSL
from twisted.internet.defer import Deferred
from twisted.internet.task import LoopingCall
from twisted.logger import Logger

from linbound.config import Configuration, Settings
from linbound.net.certificates import (
    CERTIFICATE_FILE,
    CertificateProblem,
    KeyPair,
    read_pair,
    self_signed_pair,
)
from linbound.net.contexts import describe_error, dtls_context, tls_server_context
from linbound.net.dtls.cookies import expect_cookies
from linbound.runtime.workers import Overloaded, Runner

CHECK_SECONDS = 5


def certificate_path(settings: Settings) -> Path:
    """The file that holds the certificate being served."""
    return settings.tls.certificate or settings.daemon.state_dir / CERTIFICATE_FILE


def load_pair(settings: Settings, now: datetime, save: bool = True) -> KeyPair:
    """The host's own pair, or else the self-signed one. Blocks; may raise CertificateProblem."""
    if settings.tls.certificate and settings.tls.private_key:
        return read_pair(settings.tls.certificate, settings.tls.private_key, now)
    return self_signed_pair(settings.daemon.state_dir, now, save)


class _Served(NamedTuple):
    pair: KeyPair
    dtls: SSL.Context
    tls: SSLContext


class CertificateStore:
    """New handshakes get the newest usable pair; those already made are left alone."""

    _log = Logger(namespace="linbound")
    _served: _Served

    def __init__(self, clock: Any, configuration: Configuration, worker: Runner) -> None:
        self._configuration = configuration
        self._settings = configuration.settings
        self._worker = worker
        self._checks = LoopingCall(lambda: Deferred.fromCoroutine(self.reload()))
        self._checks.clock = clock
        self._problem = ""
        self._stamp: object = None

    @property
    def pair(self) -> KeyPair:
        return self._served.pair

    def dtls_context(self) -> SSL.Context:
        return self._served.dtls

    def tls_context(self) -> SSLContext:
        return self._served.tls

    def check(self) -> None:
        """Raise the ConfigError that `start` would, and write nothing."""
        self._load_at_start(save=False)

    def start(self) -> None:
        """Load the pair and begin watching it, or raise ConfigError."""
        self._stamp = self._read_stamp()
        self._serve(self._load_at_start(save=True))
        self._checks.start(CHECK_SECONDS, now=False)

    def stop(self) -> None:
        """Stop watching."""
        if self._checks.running:
            self._checks.stop()

    async def reload(self) -> None:
        """Serve what is on disk now, if it has changed and can be used."""
        try:
            served = await self._worker.run(self._load_if_changed)
        except CertificateProblem as problem:
            if str(problem) != self._problem:
                self._problem = str(problem)
                self._log.error("Keeping the old certificate: {problem}", problem=self._problem)
        except Overloaded:
            pass
        else:
            self._problem = ""
            if served is not None and served.pair.chain != self.pair.chain:
                self._serve(served)

    def _load_at_start(self, save: bool) -> _Served:
        try:
            return self._load(save)
        except CertificateProblem as problem:
            raise self._configuration.error("tls", problem.setting, str(problem)) from None

    def _read_stamp(self) -> object:
        """Something that changes with either file, and every hour so that expiry is noticed."""
        paths = certificate_path(self._settings), self._settings.tls.private_key
        try:
            contents = [path.read_bytes() for path in paths if path is not None]
        except OSError:
            return None
        return contents, f"{datetime.now(UTC):%F %H}"

    def _load_if_changed(self) -> _Served | None:
        stamp = self._read_stamp()
        if stamp is not None and stamp == self._stamp:
            return None
        served = self._load()
        self._stamp = stamp
        return served

    def _load(self, save: bool = True) -> _Served:
        pair = load_pair(self._settings, datetime.now(UTC), save)
        path, dtls = certificate_path(self._settings), dtls_context()
        scratch = self._settings.daemon.state_dir if save else None  # It may be all we can write.
        expect_cookies(dtls)
        try:
            dtls.use_certificate(pair.chain[0])
            dtls.use_privatekey(pair.key)
            for issuer in pair.chain[1:]:
                dtls.add_extra_chain_cert(issuer)
            return _Served(pair, dtls, tls_server_context(pair, scratch))
        except (SSL.Error, SSLError, TypeError) as error:
            cause = f"OpenSSL refuses it: {describe_error(error)}"
        except OSError as error:
            cause = f"cannot be copied to {scratch or 'a temporary folder'}: {error.strerror}"
        raise CertificateProblem("certificate", path, cause)

    def _serve(self, served: _Served) -> None:
        self._served = served
        self._log.info(
            "Certificate valid until {expires:%F}; its key's SHA-256 fingerprint is {fingerprint}",
            expires=served.pair.expires,
            fingerprint=served.pair.fingerprint,
        )
