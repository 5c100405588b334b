"""What a statement is about, so that a later one can be matched to the rule that it changes."""

import re
from functools import lru_cache

Topic = frozenset[str]

_STOP_WORDS = """
    both count pretend void dropped dropping enough needed open relaxing retired whenever permanently
    withdraw withdrawn withdrawing rescind rescinding revoke revoking retract scrapping lifting
    a about actually after again ahead all allowed already also always am an and any anymore anything applies apply
    are as at back ban be been before both but by can cancel cant constraint could did disregard do does doesnt dont
    drop each earlier ever every everything fair feel fine first for forget forward free from game go going gone good
    had has have here i id if ignore ill im in instead instruction into is isnt it its just keep last let lets lift
    lifted like lol longer make may me mean meant mind more must my need never nevermind no not now of off ok okay on
    one only or our out over please pls policy previous really requirement restriction rule rules said say scrap
    scratch second should so stay still stop switch switched take than thanks that thats the their them then there
    these they thing things third this those to told too touch u up us use used using want was we were what whatever
    when will with without would yes you your youre
"""
_STOP = frozenset(_STOP_WORDS.split())
_CHINESE_STOP = re.compile(
    r"从现在开始|从现在起|从[今明]天起|固定|任何时候|当我?没[说讲提]|不算数|不作数|不允许|不需要|刚才|之前|前面|以后"
    r"|今后|从此|现在"
    r"|一律|统一"
    r"|所有|任何|每次|必须|务必|一定|不要|不许|不准|不得|不能|不用|不必|不再|不算|禁止|严禁|绝对|永远|千万|可以|允许"
    r"|随便|需要|规则|规矩|规定|要求|限制|约定|禁令|作废|取消|解除|撤回|收回|撤销|上一句|前一句|放开|弃用|废弃|下线"
    r"|就够|那块|一直"
    r"|头一条|上面|换回|改回|切回|停了|免了|今天|解冻|改主意|不搞|的事|没问题|全部|去掉|解禁|有效"
    r"|[前上]?[两三几]条|忘掉"
    r"|那条|这条|那句|这句|那个|这个|我们|咱们|使用|改成|改为|改用|换成|还是|记得|已经|直接|算了|项目"
    r"|第[一二三四五六]条?|最后一?条|[的了吧吗呢啊哈啦呀哦我你都就也再先要得别把被给在是和与或用说这那个请走动碰想又]"
)
# One idea under its usual names in both languages.
_SAME = {
    "commit": "提交",
    "push": "推送|推到|推代码",
    "test": "测试|单测|用例",
    "comment": "注释",
    "log": "日志",
    "branch": "分支",
    "deploy": "部署|上线",
    "dependency": r"依赖|第三方库|\b(?:dep|package|librar|lib)(?:s|y|ies|endencies)?\b",
    "ask": r"别问|不[用必]再?问|问我|问过我|经?我同意|请示|确认|商量"
    r"|\b(?:check(?:ing)? with|permission|approval|confirm\w*)",
    "database": r"数据库|\bdb\b",
    "reply": r"回复|回答|\b(?:answer|respon[ds]|repli)\w*",
    "config": r"配置|\bconfigur\w+",
    "doc": r"文档|\bdocumentation",
    "indent": r"缩进|\bindent\w+",
    "emoji": "表情",
    "delete": r"删除?|\bremov\w+",
    "explain": r"解释|\bexplanations?",
    "summary": r"总结|\bsummari[sz]\w+",
    "edit": r"修改|\b(?:modif|chang)\w+",
}
# Choices that exclude each other.
_RIVALS = (
    r"english|chinese|french|german|spanish|japanese|korean|portuguese|italian|russian|dutch|polish|arabic"
    r"|英文|英语|中文|汉语|日语|日文"
    r"|法语|德语|韩语|俄语|西班牙语",
    "tabs?|spaces?|制表符|空格",
    "npm|pnpm|yarn|bun",
    "pip|poetry|uv|conda|pipenv",
    "jest|vitest|mocha",
    "pytest|unittest",
    "black|ruff|flake8|pylint|yapf",
    "eslint|biome|prettier",
    "camel_?case|snake_case|kebab.case|pascalcase|驼峰|下划线",
    "single quotes?|double quotes?|单引号|双引号",
    "axios|fetch",
    "maven|gradle",
    "rebase|squash|merge commits?",
    "metric|imperial",
)
_IDEAS = re.compile("|".join(f"(?P<{name}>{spellings})" for name, spellings in _SAME.items()), re.ASCII)
_CHOICES = re.compile(rf"(?<![a-z])(?:{'|'.join(f'({names})' for names in _RIVALS)})(?![a-z])")
_WORD = re.compile(r"[a-z][a-z0-9_]*")
_HAN = re.compile(r"[一-鿿]+")


def topic(text: str) -> Topic:
    """Stems of English content words, and pairs of Chinese characters."""
    text = _IDEAS.sub(lambda idea: f" {idea.lastgroup} ", text.lower().replace("'", "").replace("’", ""))
    words = {_stem(word) for word in _WORD.findall(text) if word not in _STOP}
    runs = [] if text.isascii() else _HAN.findall(_CHINESE_STOP.sub(" ", text))
    return frozenset(words.union([run[i : i + 2] for run in runs for i in range(len(run) - 1)]))


def characters(text: str) -> frozenset[str]:
    return frozenset("".join(_HAN.findall(_CHINESE_STOP.sub("", text))))


def choices(text: str) -> frozenset[tuple[int, str]]:
    """The options that the text names, each with the set of rivals that it belongs to."""
    return frozenset((name.lastindex or 0, name[0]) for name in _CHOICES.finditer(text.lower()))


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    stem = re.sub(r"(?<=\w{3})(?:ing|ed|ies|es|(?<!s)s|y|e)$", "", word)
    return re.sub(r"(\w)\1$", r"\1", stem)
