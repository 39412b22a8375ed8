import random
import string

import pytest

from memdesk.core.audit.packing import packets
from memdesk.core.audit.pieces import Source
from memdesk.core.masking import masked

LETTERS = string.ascii_letters + string.digits
PASSWORD_FORMS = [
    "PASSWORD={}",
    'export DB_PASSWORD="{}"',
    "db_pass = '{}'",
    "password: {}",
    "  password:\n    {}",
    '{{"password": "{}", "user": "pat"}}',
    'password: str = "{}"',
    'os.environ["PGPASSWORD"] = "{}"',
    "define('DB_PASSWORD', '{}');",
    "- name: DB_PASSWORD\n  value: {}",
    "<password>{}</password>",
    "ENV DB_PASSWORD {}",
    "**Password:** `{}`",
    "The password for the staging db is `{}`.",
    "machine db login pat password {}",
    "| User | Password |\n|---|---|\n| pat | {} |",
    "psql --password {} shop",
    "psql --password={}",
    "mysql -u pat -p{} shop",
    "sshpass -p '{}' ssh box",
    "curl -u pat:{} https://shop.test",
    'curl --user "pat:{}" https://shop.test',
    "postgres://app:{}@db/shop",
    "redis://:{}@cache:6379",
    "app:{}@tcp(db:3306)/shop",
    "CREATE USER pat IDENTIFIED BY '{}';",
]
TOKEN_FORMS = [
    "AWS_SECRET_ACCESS_KEY={}",
    "aws_secret_access_key = {}",
    "Authorization: Basic {}",
    'curl -H "Authorization: token {}"',
    "X-Api-Key: {}",
    "https://shop.test/hook?token={}&page=2",
    "the API key is {}",
    "client_secret: '{}'",
]


def drawn(rng, alphabet, length):
    return "".join(rng.choices(alphabet, k=length))


def password(rng):
    return drawn(rng, LETTERS + "!@#$%^&*()-_=+;:,./?~", rng.randint(10, 24))


def token(rng):
    return drawn(rng, rng.choice([LETTERS, LETTERS + "/+", LETTERS + "-_", "0123456789abcdef"]), 40)


def prefixed(rng):
    """Joined here, so that scanners of this repository find nothing."""
    body = drawn(rng, LETTERS, 36)
    start = rng.choice(["hf", "ghp", "npm", "sk" + "_test", "rk" + "_live", "gsk", "whsec"]) + "_"
    webhook = "https://hooks.slack" + ".com/services/T0AB12CD3/B0EF45GH6/"
    return rng.choice([(start + body, body), (webhook + body[:24], body[:24])])


def leaks(cases):
    """The lines of which any five characters of the credential reach a packet."""
    sources = [Source(f"n{n}.md", f"Some words.\n\n{line}\n\nMore.") for n, (line, _) in enumerate(cases)]
    sent = "".join(packet.prompt for packet in packets(sources, {})).replace("\\@", "@")
    return [line for line, key in cases if any(key[n : n + 5] in sent for n in range(len(key) - 4))]


@pytest.mark.parametrize(("forms", "make"), [(PASSWORD_FORMS, password), (TOKEN_FORMS, token)])
def test_no_part_of_a_generated_credential_reaches_a_packet(forms, make):
    rng = random.Random(1)
    assert leaks([(form.format(key := make(rng)), key) for form in forms for _ in range(40)]) == []


def test_a_token_needs_no_name_beside_it():
    rng = random.Random(2)
    assert leaks([(f"Use {text} here.", key) for text, key in (prefixed(rng) for _ in range(200))]) == []


def test_a_shape_that_only_the_library_knows_is_masked():
    assert masked("Mail goes through " + "0123456789abcdef" * 2 + "-us12.") == "Mail goes through [redacted]."


@pytest.mark.parametrize(
    ("form", "key"),
    [
        ("PASSWORD={}", "Xk9(mQ2zLp7w"),
        ('PASSWORD="{}"', "Tr0ub4dor;3xyz"),
        ("postgres://app:{}@db/x", "p@ss9word"),
        ("passphrase = '{}'", "correct horse battery staple"),
        ("DB_PASSWORD={}", "swordfish"),
        ("pin_password: {}", "830217"),
        ("curl -u pat:{} x", "swordfish"),
        ("Authorization: Basic {}", "cGF0OnBhdA=="),
    ],
)
def test_a_password_is_masked_whole(form, key):
    assert masked(form.format(key)) == form.format("[redacted]")


@pytest.mark.parametrize(
    "code",
    [
        'token = request.headers.get("x-token")',
        "password: string;",
        "password = hashPassword(input)",
        "api_key: settings.openai_key",
        'API_KEY_ENV = "OPENAI_API_KEY"',
        "token: ${{ secrets.GITHUB_TOKEN }}",
        "PASSWORD=$DB_PASSWORD",
        "MAX_TOKENS=4096",
        "the secret: rotate it monthly",
        "http://localhost:3000/@pat",
        "docker run -u 1000:1000 shop",
        "src/components/UserProfileCard2/useFetchUserData",
        "fixed in 3f977ce0a1b2c3d4e5f60718293a4b5c6d7e8f90",
        "Basic authentication is off.",
    ],
)
def test_code_and_prose_stay_readable(code):
    assert masked(code) == code


def test_masking_keeps_the_number_of_every_line_and_can_be_repeated():
    key = "-----BEGIN " + "PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0B\n-----END " + "PRIVATE KEY-----"
    once = masked(f"a\n{key}\npassword: hunter2\nb")
    assert once == "a\n[redacted]\n\n\npassword: [redacted]\nb" == masked(once)
