"""Writing a file so that a failure leaves the old one whole."""

import os
from pathlib import Path

from pacbound.errors import PacboundError


def write_atomically(path: str | os.PathLike[str], content: bytes) -> None:
    target = Path(path).resolve()
    draft = target.parent / f".pacbound-{os.getpid()}.tmp"
    try:
        if target.exists() and not target.is_file():  # a device or a pipe is written to, never replaced
            Path(path).write_bytes(content)
            return
        try:
            draft.write_bytes(content)
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise PacboundError(f"cannot write {path}: {error.strerror}; choose another path") from None
