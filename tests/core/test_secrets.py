import pytest

from memdesk.core.health.secrets import redacted, secret_lines

# Joined here so that scanners of this repository find nothing.
RANDOM = "q7Zp" + "2Lm9Xc4Vb8Nn1Kd5Rt6Wy3Hs0Jf7Ga2E"


@pytest.mark.parametrize(
    "secret",
    [
        "ghp" + f"_{RANDOM}",
        "AKIA" + RANDOM[:16].upper(),
        "sk" + f"-ant-api03-{RANDOM}",
        f"API_KEY={RANDOM}",
        f'"client_secret": "{RANDOM}"',
        f"**Password:** {RANDOM[:9]}",
        f"postgres://app:{RANDOM}@db/app",
        f"Authorization: Bearer {RANDOM}",
    ],
)
def test_a_credential_is_found_by_line_and_can_be_redacted(secret):
    text = f"first\nuse {secret} here\n"
    assert [line for line, _ in secret_lines(text)] == [2]
    assert RANDOM[:8].lower() not in redacted(text).lower()


@pytest.mark.parametrize(
    "prose",
    [
        "token: ${GITHUB_TOKEN}",
        "password: <your password>",
        "the secret: rotate it monthly",
        "api_key = settings.openai_key2",
        "token: OAUTH2_REFRESH_TOKEN",
        '"access_token": "ya29.abc"',
        "postgres://user:password@localhost/db",
        "task-sk-learn-pipeline-for-the-second-stage",
        "starts with `-----BEGIN PRIVATE KEY-----`",
    ],
)
def test_placeholders_names_and_prose_are_no_secrets(prose):
    assert secret_lines(prose) == []
