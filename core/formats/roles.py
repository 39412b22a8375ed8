"""The parts that files play in the built-in layouts."""

CONTINUITY = "continuity"
THREAD = "thread"
ARCHIVE = "archive"
ARCHIVE_INDEX = "archive-index"
SESSION = "session"
POLICY = "policy"
COMPANION = "companion"

STAGING = "staging"
PROMOTED = "promoted"

INDEX = "index"
INDEXED_NOTE = "indexed-note"
RETIRED = "retired"

RECORD = "record"
RECORD_ASIDE = "record-aside"
VAULT_NOTE = "vault-note"
VAULT_LOG = "vault-log"
