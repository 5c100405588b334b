"""The classes of English words and phrases that its signs are built from."""


def words(listed: str) -> str:
    return rf"(?:{'|'.join(listed.split())})\b"


# Verbs that ask for a result, and verbs that may as well describe a way of working.
RESULT = words("""
    add adjust analy[sz]e apply archive audit backport benchmark bisect build bump cancel change clean clear clone
    close compare compile configure continue convert copy correct create debug delete deploy design diagnose disable do
    double_check download draft draw drop dump enable export extend extract fetch figure fill find finish fix flush
    generate get go grab hook implement import improve increase insert inspect install investigate kick kill launch
    list load look lower make merge migrate modify move nuke open optimi[sz]e patch plot polish port prepare profile
    proofread prune publish pull purge raise read rebase rebuild redo reduce refactor refresh regenerate reinstall
    release remove rename reorder repair replace reproduce rerun reset resolve restart restore retry revert review
    rewrite rip roll rotate scaffold scan search see set setup ship simplify speed spin split start stop summari[sz]e
    swap switch sync take tidy translate trim truncate try turn tweak undo uninstall update upgrade upload wipe wire
    carry help cherry_pick back bring proceed resume tackle work cut edit touch
""")
METHOD = words("""
    write put name format log store wrap sort sign squash document pin give show cite include explain run mark label
    end begin commit push test lint check verify validate tell send save place quote return handle mask redact escape
    spell phrase number group order report print provide state mention note flag tag link attach annotate comment
    describe express round limit cap declare define pass route raise throw catch confirm notify ping warn let wait
    skip omit leave present offer suggest record capitali[sz]e separate branch base target ask reply answer
""")
VERB = rf"(?:{RESULT}|{METHOD}|use\b|keep\b)"
NOT_A_VERB = (
    r"(?:\w{2,}[^e\W]ed|(?!always)\w+[^sua\W]s|\w{3,}ing|\d\w*|had|has|was|been|seen|got|gotten|heard|thought"
    r"|knew|did|done|ran|came|went|saw|said|meant|felt|the|a|an|this|that|on|at|in|empty|null|zero|false|true|blank"
    r"|slow|same|red|mind|know|think|see|get it|understand|remember|recall|care|worry|forget|have|need|really|like"
    r"|want|panic)\b"
)
DEFINITE = words("the this that these those it its them my a an some both there what which he she they i")
PLURAL = r"(?!this\b|its\b|is\b|was\b|has\b|does\b|us\b|thats\b|lets\b|as\b|yes\b|thanks\b)\w+[^su\W]s\b"
MASS = words(r"code money config\w* documentation data text copy logging styling state sql css time currency output")
KIND = rf"(?!{DEFINITE})(?:(?!that |which |the )\w+ ){{0,2}}(?:{PLURAL}|{MASS})"
ALL = words("all every each any no nothing nobody everything anything everyone only new future")
RECURRING = words(r"""
    new future repl(?:y|ies) responses? answers? messages? commits? changes? prs? pull edits? steps? turns? tasks?
    releases? features? push(?:es)? merges? deploys? claims? fix(?:es)? bug_?fix(?:es)? summar(?:y|ies) sessions? time
""")
TRIGGER = (
    r"\b(?:whenever|(?:every|each|any) ?time|(?:before|after|when|prior to) (?:you\b|youre\b|every|each|any)"
    r"|(?:before|when|prior to) \w+ing\b|after (?:edit|chang|mak|finish|modify|touch|add|writ)ing"
    r"|(?:if|when|unless) (?:ever |in doubt|unsure|uncertain|not sure|possible|i (?:ask|say|tell)|(?:any|some)thing)"
    r"|if (?:you(?! need| want| like)|youre|a|an|any)\b|(?:every|each|any|(?<!me )all(?: of)?(?: your)?"
    rf"|per) {RECURRING}|(?:every|each|any|all|anything|everything)\b[\w ]{{0,30}} you \w+|as you go|by default"
    r"|wherever)"
)
# An imperative opens its clause, or follows an adverbial, in either language, that lacks its comma.
OPEN = (
    r"(?:^|(?<![个的])(?<![个的] )(?<=[^\x00-\x7f]) ?|^(?:while|during|until|when(?:ever)?|if|before|after|for|in|on"
    r"|from|going|as|just|this|today|unless|under|here)\b(?:(?! i )[\w ]){0,60}?(?<! they)(?<! it)(?<! we)"
    r"(?<! you) )(?:please |pls |ever )?"
)
MUST = r"(?:must|shall|should|ought to|(?:has|have|needs?|got|is|are) to|gotta)"
MUST_NOT = (
    r"(?:(?:must|shall|should|may|are to|is to) (?:not|never)|mustnt|shouldnt|can never"
    r"|(?:are |is )?not (?:allowed|permitted|supposed|to)|(?:arent|isnt) (?:allowed|permitted))"
)
HERE = (
    r"\b(?:(?:in|on|for|across|throughout) (?:this|our|the whole|the entire|my) "
    r"(?:repo\w*|project|code ?base|team|org|company|shop|monorepo|house|workspace)s?|around here|round here"
    r"|(?:project|repo|team)_wide)\b"
)
# What conventions are about. A timeless statement on one of these is taken for a convention.
CRAFT = words(r"""
    code commits? messages tests comments logs logging docs docstrings documentation branch(?:es)? names naming errors
    exceptions dependencies deps secrets credentials keys replies answers responses explanations dates times timestamps
    amounts ids releases deploys deployments migrations prs imports functions methods classes components modules
    variables constants types apis endpoints queries sql styles css strings flags config settings assets scripts
    examples samples diagrams indentation formatting spelling changes reviews columns tables units versions data
""")
SOURCE = words(r"""
    e?mails? message letter comment feedback ticket post slack logs? output errors? warning docs? readme guide blog
    article snippet excerpt quote trace\w* contributing\w* license terms notice manual transcript
""")
HAPPENS = words(r"""
    indicates? occurs? happens? \d+\s(?:milli)?seconds
    shows? pass(?:es)? takes? looks? seems? returns? loads? works? says? appears? keeps? came comes? receives? gets?
    was were had did been has have now again currently still already today sometimes slow green red done ready fine good
    great empty stale outdated attached here there too i my me this that these those it null \w+ing$ first next please
""")
RULE = words(r"""
    rules? polic(?:y|ies) conventions? guidelines? constraints? restrictions? bans? freeze embargo preferences?
    requirements? instructions? limits?
""")
# What outlasts a task.
PLACE = words(r"""
    repo\w* project code\w* monorepo team org company shop house app\w* service system product stack library package
    module folder dir\w* workspace machine box server environment language session conversation chat whole entire
""")
WORK = words(r"""
    one task fix change pr patch commit ticket issue bug step run reply answer response message question post email
    tweet draft script query refactor migration demo test round turn case job hotfix release note summary piece file
    function feature experiment prototype spike pass review request snippet example batch deploy edit page doc\w*
""")
