"""The signs that code uses a service's own library, in which no URL and no socket shows."""

import re
import sys
from collections.abc import Callable

from dsh_reins.review.values import words

_CLIENTS = words(
    """
    stripe braintree paypal paypalrestsdk adyen razorpay chargebee recurly plaid alipay wechatpayv3 shopify ccxt
    twilio vonage sendgrid mailgun postmark postmarker mailchimp mailjet resend nodemailer yagmail smtplib aiosmtplib
    phpmailer slack discord telegram telebot tweepy praw larksuiteoapi dingtalk wechatpy
    boto boto3 botocore aioboto3 aws azure googleapis googleapiclient gspread firebase supabase cloudflare cloudinary
    digitalocean hcloud heroku3 minio oss2 alibabacloud alicloud aliyunsdkcore tencentcloud qcloud qiniu
    kubernetes hvac auth0 okta octokit github github3 gitlab gitbeaker jira atlassian notion notionhq asana airtable
    pyairtable hubspot salesforce jsforce zenpy zendesk intercom contentful pagerduty datadog algoliasearch pinecone
    elasticsearch opensearchpy kafka kafkajs pika amqplib
    """
)
_NAMED_IN_TWO_PARTS = words("google-cloud google.cloud ali-oss lark_oapi simple_salesforce confluent_kafka")
_SAYS_CLIENT = words("sdk api client admin bolt bot js node python cdk")
_LOCAL_LIBRARIES = words(
    """
    numpy pandas polars scipy sympy astropy matplotlib seaborn plotly sklearn statsmodels torch tensorflow jax xarray
    networkx numba pyarrow duckdb PIL cv2 openpyxl xlsxwriter docx pptx pypdf fitz reportlab lxml bs4 yaml ruamel toml
    tomlkit jinja2 markdown docutils sphinx pygments pydantic attr attrs msgspec click typer rich tqdm dateutil pytz
    django flask fastapi starlette sqlalchemy pytest hypothesis setuptools
    fs path url util os crypto stream events assert readline zlib buffer node bun zod lodash react vue svelte express
    typescript vite vitest jest esbuild sharp jsdom cheerio glob chalk commander js-yaml better-sqlite3
    """
)
_PYTHON_IMPORT = re.compile(
    r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+(\w[\w.]*)[ \t]+import\b|import[ \t]+(\w[\w., \t]{0,400}))"
)
_QUOTED_IMPORT = re.compile(r"""\b(?:from|import|require(?:_once)?)[\s(]{0,4}["']([@\w][^"'\s]{0,200})["']""")
_QUALIFIED = re.compile(
    r"(?m)\b([A-Z]\w{1,30})(?:::|\\)[A-Z]|\"github\.com/([\w-]+)/"
    r"|(?:^|;|<\?php)[ \t]*(?:pub |global )?(?:use|using|import)\s+(?:com\.)?(\w+)"
)
_CHANGES = (
    "create|delete|destroy|terminate|modify|cancel|refund|charge|capture|transfer|pay|send|post|put|patch|publish"
    "|upload|invite|revoke|archive|merge|close|reboot|purge|upsert|update|remove|insert"
)
_CHANGING_CALL = re.compile(
    # A verb with an object, as in `delete_stack(`; a verb on a resource, as in `refunds.create(`; or a verb that no
    # list or dictionary has.
    rf"(?<!def )(?<!function )\b(?i:{_CHANGES})(?:_[a-z]|[A-Z])\w{{0,60}}(?=\s*\()"
    rf"|(?:\.|::|->|\\)(?!path\.|environ\.|std)\w{{1,60}}(?:\(\))?(?:\.|::|->)(?!close)(?i:{_CHANGES}|del)(?=!?\s*\()"
    r"|(?:\.|::|->)(?i:create|delete|destroy|terminate|cancel|refund|send|publish|upload|upsert)(?=!?\s*\()"
)
_CHANGES_NOTHING = re.compile(
    r"(?i)create_?(?:client|app|engine|server|hash|hmac|\w*stream|interface|require|element|text|root|context)"
    r"|classList\.|remove(?:Child|Attribute|\w*Listener)|insert(?:Before|Adjacent)"
)


def imported(text: str, language: str) -> list[str]:
    """The packages that code names, as it spells them. A relative import is none."""
    if language == "python":
        listed = (package or names for package, names in _PYTHON_IMPORT.findall(text))
        return [name.split()[0] for names in listed for name in names.split(",") if name.strip()]
    quoted = [] if language == "compiled" else _QUOTED_IMPORT.findall(text)  # Go's start with their host.
    qualified = [] if language == "javascript" else _QUALIFIED.findall(text)
    return [*quoted, *map("".join, qualified)]


def known_client(text: str, language: str, is_exempt: Callable[[str], bool] = lambda module: False) -> str:
    """The first library of a known service that code imports; empty when there is none."""
    return next((each for each in imported(text, language) if _is_client(each) and not is_exempt(each)), "")


def is_named_after_a_service(package: str) -> bool:
    """`github-slugger` may be anything, unlike `github` and `slack_sdk`."""
    name = package.lower().partition("/")[0].partition(".")[0]
    if name.startswith(("@", *_NAMED_IN_TWO_PARTS)):
        return False
    rest = re.split(r"[_-]", name)[1:]
    return bool(rest) and _SAYS_CLIENT.isdisjoint(rest)


def _is_client(package: str) -> bool:
    name = package.lstrip("@").lower()
    return re.split(r"[./_-]", name)[0] in _CLIENTS or name.startswith(tuple(_NAMED_IN_TWO_PARTS))


def unknown_packages(text: str, language: str) -> list[str]:
    """The imports that may be any service's library, unless they are the project's own."""
    if language not in ("python", "javascript"):
        return []
    standard = sys.stdlib_module_names if language == "python" else ()
    tops = dict.fromkeys(re.split(r"[./:]", package)[0] for package in imported(text, language))
    return [top for top in tops if top not in _LOCAL_LIBRARIES and top not in standard and top != "@"]


def changing_call(text: str) -> str:
    """The first call that is named as if it changed something; empty when there is none."""
    calls = (found[0].lstrip(".:->\\") for found in _CHANGING_CALL.finditer(text))
    return next((call for call in calls if not _CHANGES_NOTHING.match(call)), "")
