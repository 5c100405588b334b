"""What speaks for and against a statement's outlasting the moment, in English and in Chinese."""

from dsh_reins.rules.language.signs.cues import Evidence
from dsh_reins.rules.language.signs.english_words import DEFINITE, PLACE, PLURAL, words

# How work is done, as opposed to what is being made: history, code, tools, safety, and the manner of a reply.
_PRACTICE = words(r"""
    commit\w* push\w* merg\w+ rebas\w+ squash\w* stash\w* branch\w* prs? pull\srequests? git\w* history diffs?
    review\w* releas\w+ deploy\w* prod\w* staging ci lint\w* tests? testing mocks? fixtures? assert\w* migrations?
    schemas? code\w* coding (?<=commit\s)messages? comments? docs? docstrings? documentation readme changelog todos?
    logs? logg\w+ print\w* exceptions? warnings? types? typing imports? exports functions? methods? class(?:es)?
    components? modules? variables? constants? naming names named \w*case apis? endpoints? sql quer(?:y|ies)
    database\w* db css styl\w+ config\w* scripts? shell commands? indent\w* tabs spaces quotes semicolons \w*format\w*
    spelling timestamps? utc dependenc\w+ deps packages? librar\w+ install\w* lock_?files? generated vendor\w*
    folders? director\w+ repo\w* secrets? credentials? tokens? passwords? pii sudo root network ports? backups?
    permission approv\w+ ask\w* guess\w* answers? repl(?:y|ies) respon\w+ explanations? summar(?:y|ies) emojis? jargon
    apolog\w+ english chinese markdown nest\w* paths arguments prose commas recursion inheritance async security
    encrypt\w* coverage alone concise brief blunt tone refactor\w* hard_?cod\w+ globals? python javascript typescript
    npm pnpm yarn pip docker dev\sservers? line\s(?:length|width)
""")
_ZH_PRACTICE = (
    "提交|(?<=提交)信息|推送|强推|合并|变基|分支|主干|历史|评审|审批|发[布版]|上线|部署|生产|线上|流水线|测试|单测"
    "|用例|断言"
    "|迁移"
    "|表结构|代码|源码|注释|文档|日志|打印|异常|错误|警告|类型|函数|方法|继承|组件|模块|变量|常量|命名"
    "|[类表包件]名|驼峰"
    "|接口|数据库|字段|样式|配置|脚本|命令|缩进|空格|引号|分号|格式|[大小]写|时区|金额|依赖|第三方"
    "|安装|装包"
    "|生成的|目录|文件|仓库|密钥|密码|凭[证据]|权限|隐私|敏感|[内外联]网|网络|端口|进程|备份|回[复答]|说话|语气"
    "|解释|总结"
    "|表情|术语|客套|废话|道歉|中文|英[文语]|文案|重构|写死|硬编码|全局|兼容|校验|写法|风格|超过|嵌套|路径|转义"
    "|索引|简[洁短]|精简|啰嗦|人话"
    "|客气|标点|对话|日[语文]|递归|异步|参数|返回值|证书|加密|安全|删除|覆盖率|标准库|[动碰]$"
    "|[别要许准能][动碰](?![画态效])|猜|编造|瞎编|行宽|每行.*字符"
    r"|\b(?:pr|sql|commit|git|diff|ci|api|ts|js|npm|pnpm|yarn|pip|docker|python|java)\b"
)
# No list could hold every tool, so one is known by its form: a bare singular that is no matter of looks.
_LOOKS = words("""
    red orange yellow green blue purple pink brown black white gr[ae]y gold dark light bold italic colou?r png jpe?g
""")
_TOOL = rf"(?!{DEFINITE}|{_LOOKS}|(?:mine|yours|one|either)\b)[a-z]\w*(?:[^s\W]|[cjst]s|[iu]s)\b"

ENGLISH_EVIDENCE = Evidence(
    outright=(
        r"\b(?:always|never|ever|whenever|(?:every|each|any) ?time|by default|in general|future|at all times"
        r"|as a (?:general )?(?:rule|habit)|no (?:account|point|exceptions)|circumstances?"
        r"|(?:whole|entire|rest of \w+) (?:session|conversation|chat|project))\b"
    ),
    policy=(
        r"^(?:we (?:never|only|dont|do not|use|follow|keep|prefer|.* here$)|you (?:must|may|are|have|shouldnt)"
        r"|youre not"
        r"|i (?:\w+ )?(?:prefer|hate|stand) (?!\w+$)|prefer"
        r"|favou?r|default to|stick to|stop \w+ing|quit|refrain)\b|\b(?:off[ _]limits|banned|forbidden|prohibited"
        r"|not allowed|frozen|policy|convention|rule|hands off|(?:must|may) not|owns|owned|my (?:job|call))\b"
        rf"|\b(?:this|our) (?:whole )?{PLACE}|^(?:(?:dont|do not) \w+"
        rf"|avoid) (?:(?!{DEFINITE})\w+ ){{0,2}}{PLURAL}(?! (?:in|of|for) the)"
    ),
    practice=rf"\b{_PRACTICE}|(?:^| )\w+_(?: |$)|(?:^| )_\w|\b(?:touch|off[ _]limits)\b",
    tool=rf"^(?:dont|do not) use {_TOOL}$|^use {_TOOL} (?:not|instead of|rather than|over) (?!{DEFINITE})\w+$",
    conduct=(
        r"\b(?:(?:ask|with|consult|tell\w*|by|through|to) me|my (?:ok|okay|go|approval|permission|sign|behalf)\w*"
        r"|without (?:\w+ing|my)|unless|your \w+|myself|yourself)\b|^(?:call me|(?:reply|answer|respond) in(?! this))\b"
        r"|^be (?:\w+ )?(?:brief|concise|terse|blunt|direct)$"
    ),
    kind=(
        rf"\b(?:any\w*|every\w*|each|all|new|throughout|here|{PLACE})\b|\bbefore (?:you )?\w+ing\b"
        rf"|^(?:we \w+ |\w+ )?(?:(?!the |my |\d)\w+ )?{PLURAL}"
    ),
    named=r"_|\b(?:dates|keys|units|files|errors?|data)\b",
    limits=r"\b(?:dont|not|no|avoid|only|nobody|shouldnt|prefer|must|leave|stay|max|ha(?:s|ve) to|instead|rather)\b",
    particular=(
        rf"\b(?:this|these|those)\b(?! (?:\w+ )?(?!code\b)(?:file|branch|{PLACE}))"
        r"|(?:^\w+|\b(?:for|in|to|on|with|of|do|(?:dont|not) \w+)) that\b|^(?:\w+ ){0,3}(?:it|them)\b"
        r"|\b(?:now|yet|already|again|still|since|me (?:its|why)|out of (?:date|\w+ about)|tomorrow|too \w+"
        r"|be able to|about \d+\w*|the (?:\w+ )?one"
        r"|(?:by|until|till) (?:\w+day|noon|lunch|\d+)|in (?:an?|\w+) (?:hour|minute|sec)s?|(?:issue|ticket|pr) \d+"
        r"|(?:i|you) (?:just )?\w{2,}[^e\W]ed$|(?:have|we(?: never| always)?) \w{2,}[^e\W]ed|keeps \w+ing|a chance)\b"
    ),
    definite=r"(?<!t change )(?<!t start )\bthe\b",
    moment=(
        r"^(?:its|it|theyre|they|thats|ill|ive|i (?:need|have|want) to|wrong)\b"
        r"|\b(?:already|yet|hasnt|havent|is fine|i just)\b"
    ),
    contrary=r"^but (?:not this|(?!you |dont|do |never|not |only|if |no )(?:\w+ ){1,3}(?:is|are|was|does|did|\w+nt)\b)",
    ordered=(
        r"\b(?:implement|build|add|code|make|change) (?:it|that|this|the rule)(?: in\b| to\b| please|\??$)"
        r"|\bthe (?:feature|bug)$"
        r"|^right\?"
    ),
    unasserted=(
        r"\b(?:we|i|it) might\b|\bforward with\b|\bhow (?:many|much|often) (?:\w+ )?do|\b(?:why|that|where|whether)"
        r" (?:\w+ ){0,2}(?:should|must)\b"
    ),
)

CHINESE_EVIDENCE = Evidence(
    outright=(
        r"永[远不]|严禁|切勿|绝对?不[能许准把]|绝不|一直都|一[律概]|只要.*就|始终|任何(?:时候|情况)|无论|凡是|但凡"
        r"|[向历]来|一[向贯]|从不|原则|全程|长期|默认|平时|啥时候|一般[只都不用]|每[次回当改做写完]"
        r"|整个(?:会话|对话|项目)|(?:之后|后面|后续|接下来)都"
    ),
    policy=(
        r"禁[止用区]|不[得许准]|不允许|不可以|请勿|绝对不|统一|只[准许能]|只允许|红线|地盘|规[定矩范]|约定|惯例"
        r"|优先|尽量|^(?:(?:我们|咱们?)(?![^，]{0,4}的)|团队|公司|少|比起|你[不只必])|^我.{0,3}(?:习惯|偏[好爱]|讨厌"
        r"|受不了|最烦|不喜欢)"
        r"|别[再老总]|[本这整]个?(?:项目|仓库|应用|服务|系统|产品)"
    ),
    practice=_ZH_PRACTICE,
    tool=rf"(?:^|[a-z] ?)(?:不要?|别|不[许准]|禁止?)使?用 ?{_TOOL}$",
    conduct=(
        r"[问找跟和经等给让诉知]过?我|我(?:点头|同意|允许|确认|来|自己|没)|未经|除非|擅自|自作主张|替我|随便|[乱瞎]"
        r"|先问|归[我你]|^(?:[叫喊]|称呼)我|[语文](?:回[复答]|交流)|[别要许准]自[己行]"
        r"|^(?:[说讲]|使用)(?:中文|英[文语])$|^(?:回[复答]|说话).{0,2}(?:简[洁短]|短)"
    ),
    kind=r"任何|所有|每[个条]|新[增的]|全站|都[用走放要得必]|[^以目]前(?:先|务必)",
    named=r"[a-z_]|时间|日期|数据(?!库)|单位|构建|导入",
    limits=r"禁|不[要能写用加超得许准允可]|别|避免|必须|务必|只|最多|都|[绝千][对万]|少用|统一|得|保持|控制在|遵[循守]",
    particular=(
        r"(?<!们|咱)[这那](?!个?(?:项目|仓库|应用|服务|系统|产品|工程|代码库|库|文件|目录|分支)|[种类样么是边]|台机)"
        r"|它|别告诉我|刚|现在|目前|还[没是在]|已经|第[一二三四五\d]|周[一二三四五六日末]前|[月点午]前|左右|应该"
        r"|赶紧|吧$"
        r"|^[^别不]*了$|(?<![为除改完加删动])了[\d一两三四五几 ]|^(?!每).*一下|最后|重.一遍|所以"
    ),
    definite=r"页面?|按钮|图标|弹窗|用户",
    moment=r"^我(?:来|[得要再还])|已经|还没|不对|刚|^会|就行$|就好$",
    contrary=r"^(?:但是?|可是|结果)(?!你|可以|别|不要|要|测试|文档)|^我们.*[吗没呢]$",
    ordered=r"(?:实现|加|做|开发|写|调|改)一?下(?:这个?.{0,2})?$|^做(?:吧|出来)|需求$",
    unasserted=(
        r"(?<!尽)可能|也许|不好说|(?:搜|列出|找出|注明|写[上明着]|要写|证明|(?:人家|他们|别人).{0,6}要求)"
        r".{0,5}(?:必须|永远|不[要能得]|禁止|请勿)"
    ),
)
