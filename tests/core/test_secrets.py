import pytest

from memdesk.core.secrets import redacted, secret_lines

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
        f"Authorization: Basic {RANDOM}",
        f"AWS_SECRET_ACCESS_KEY=abCd/{RANDOM}",
        f"PASSWORD=Xk9({RANDOM[:9]}",
        f'PASSWORD="Tr0ub4dor;{RANDOM[:9]}"',
        f"postgres://app:p@{RANDOM}@db/app",
        f"curl -s -u pat:{RANDOM} https://shop.test",
        "hf" + f"_{RANDOM}",
        "https://hooks.slack" + f".com/services/T0AB12CD3/B0EF45GH6/{RANDOM[:24]}",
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
        "the password is base64-encoded, and the password is argon2id",
        "all tests pass: test_login2, 45/45",
        "second pass: 120files",
        "bypass=route53x",
        "password 12chars or more",
        "curl -u user:password https://shop.test",
        "token = base64Url(sha256Of(input))",
        "PWD=/home/pat/v2app",
        "starts with `-----BEGIN PRIVATE KEY-----`",
    ],
)
def test_placeholders_names_and_prose_are_no_secrets(prose):
    assert secret_lines(prose) == []


@pytest.mark.parametrize(
    "form",
    [
        "user=pat pass={}",
        "DB_PASS={}",
        "Uid=pat;Pwd={};",
        "pw: {}",
        "数据库密码：{}",
        "Пароль: {}",
        "mysql -u pat -p{} shop",
        "The password is {}.",
        "the password for the staging db is `{}`",
        "psql --password {}",
        "| password | {} |",
        "user/pass: pat / {}",
        "Login: pat@corp.test / {}",
        "İ passphrase = '{}'",
    ],
)
@pytest.mark.parametrize("password", [RANDOM[:10], "hunter" + "2"])
def test_a_password_is_found_as_people_write_it_down(form, password):
    assert secret_lines(form.format(password)) == [(1, "a password or key")]
    assert password not in redacted(form.format(password))


@pytest.mark.parametrize("end", ["\nQQ==\n-----END RSA PRIVATE KEY-----", ""])
def test_a_private_key_is_redacted_with_its_body(end):
    key = "-----BEGIN RSA " + f"PRIVATE KEY-----\n{RANDOM}\n{RANDOM}{end}"
    assert redacted(f"Use {key}\nto sign.") == "Use [redacted]\nto sign."
