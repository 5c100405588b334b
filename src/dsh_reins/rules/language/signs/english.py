"""The signs of English."""

from dsh_reins.rules.language.signs.cues import Cues
from dsh_reins.rules.language.signs.english_words import (
    ALL,
    CRAFT,
    DEFINITE,
    HAPPENS,
    HERE,
    KIND,
    METHOD,
    MUST,
    MUST_NOT,
    NOT_A_VERB,
    OPEN,
    RESULT,
    SOURCE,
    TRIGGER,
    VERB,
)

ENGLISH = Cues(
    filler=(
        r"^(?:and|also|but|so|oh|ok|okay|btw|fyi|psa|please|pls|plz|kindly|hey|well|then|plus|separately|yeah|yes|hmm+"
        r"|um+|nah|m?eh|ugh|just(?! this| for| once)|lastly|finally|anyway|again|seriously|generally(?: though)?"
        r"|normally|honestly|actually|by the way|heads up"
        r"|note that|(?:remember|dont forget|do not forget|be sure|make sure|try|be careful) (?:to|that you|that|you)"
        r"|make sure|(?:its|it is) (?:\w+ )?(?:important|essential|critical|crucial) (?:that you|that|to)"
        r"|(?:just )?so you know|(?:i want|i need|id like|i would like|i expect|id prefer) you to"
        r"|(?:can|could|would|will) (?:you|u))(?:\s+|$)"
    ),
    shift=r"^(?:oh |and )*(?:also|btw|by the way|separately|fyi|unrelated|one more thing|ps|p_s|remember|note that)\b",
    lasting=(
        r"\b(?:from (?:now|here|today|this point)(?: on\w*| forward)|(?:going|moving) forwards?|in (?:the )?future"
        r"|henceforth|hereafter|at all times|as a (?:general )?rule|in general|without exception|on no account"
        r"|at no (?:point|time)|under (?:no|any) circumstances?|next time(?! the| it)|starting (?:now|today)"
        r"|(?:now|today) onwards?|(?:for|throughout|during) (?:the rest of |the remainder of )?(?:this|the|our) "
        r"(?:whole |entire )?(?:session|conversation|chat|project))\b"
        rf"|{OPEN}(?:always|never(?: ever)?)(?: |(?=[^ -~]))(?!{NOT_A_VERB}|again\b)[^\s]"
        rf"|^(?:you|u) (?:{MUST} always|may only|always {MUST}|(?:must|should|may|can|will|are to|are) never)\b"
        r"|^(?:dont|do not) ever\b|^(?:switch|stick|use|keep|stay|(?:go )?back to)\b.* (?:for good|permanently"
        r"|forever)\b"
    ),
    adverbial=(
        r"^(?:from (?:now|here|today|this point)(?: on\w*| forward| on out)?|(?:going|moving) forwards?"
        r"|in (?:the )?future|henceforth|at all times|as a (?:general )?(?:rule|habit)|in general|no matter what"
        r"|next time"
        r"|by default|(?:for|throughout|during) (?:the rest of )?(?:this|the|our) (?:whole |entire )?"
        r"(?:session|conversation|chat)|for the rest of (?:this|the) project)$"
    ),
    setting=rf"^(?:{HERE}|by default|in general|next time)$",
    ban=(
        rf"{OPEN}(?:dont|do not)(?: |(?=[^ -~]))(?!{NOT_A_VERB}|bother|hesitate|miss the|wait for me"
        r"|let me forget)[^\s]"
        rf"|^not (?:to )?{VERB}"
        rf"|^(?:you|u|youre|we|were) {MUST_NOT}|^(?:you|we) (?:cant|cannot) "
        r"(?:use|touch|break|afford|change|modify|edit|add|commit|push)\b"
        r"|^(?:avoid|refrain|steer (?:clear|around)|stay (?:out|away|off|clear)|keep (?:out|away|off|your hands)"
        r"|hands off|hold off|lay off|no more|enough with|cut out|quit \w+ing|stop \w+ing"
        r"|leave .{1,50} (?:alone|untouched|as is|to me|be$))\b|^(?:less|fewer) \w+(?: \w+)?$"
        r"|^no (?!(?:luck|idea|problem|prob|worr|rush|hurry|need|thank|change|output|error|response|dice|way|good"
        r"|clue|result|difference|effect|wait|longer|matter|one|such|joy|pressure|big|sorry|issue|not|no)\w*\b"
        rf"|{DEFINITE}|{VERB} {DEFINITE}|you\b|we\b|thats\b)(?!.*\b(?:is|are|was|were|found|shows?|appears?)\b)\w"
    ),
    manner=(
        rf"^(?:(?:you|u|we) {MUST} )?(?:only |just )?(?:use (?!(?:this|that|it|these|those|them|whatever|whichever)\b"
        r"|.* to \w+ (?:it|this|that|the)\b)|prefer|favou?r|default to|stick (?:to|with)|follow (?!up)|adhere"
        r"|keep (?!going|working|trying|at it|it up|on\b|getting|seeing|in mind|up\b(?! to))|(?:pick|choose) .* over "
        r"|stay "
        r"|treat |assume |indent |prefix |(?:reply|respond|answer|speak|talk|write|communicate|think|explain)"
        r"(?: things| everything)?(?: to me| back)?(?: only)? (?:in|using|like|briefly|concisely|plain|english"
        r"|chinese)|call me|address me|refer to me|be (?:more |less |very )?"
        r"(?:brief|concise|terse|direct|blunt|honest|polite|explicit|formal|specific|verbose)"
        r"|(?:ask|check with|consult|confirm with|clear .{1,30} with|run .{1,30} (?:by|past))"
        r"(?: me| first| before)|(?:get|wait for) my (?:ok|okay|approval|permission|go|sign|confirmation)|go easy"
        r"|spare me"
        rf"|err on|aim for|{METHOD} (?:me )?(?:your \w+|{KIND})(?: \w+)? "
        r"(?:in|as|with|under|next to|after|using|by|through|at|inside|beside|alongside|like|first|via|from|before)\b"
        rf"(?! (?:this|that|it)\b))|^only (?:ever )?{VERB}|^{VERB} only\b(?! (?:returns|shows|works|finds|runs|gives))"
    ),
    habit=(
        rf"^(?:(?:you|u|we) {MUST} )?(?:{VERB}|stop|pause|consult|talk)(?!.*\bso\b).*{TRIGGER}"
        rf"|^{TRIGGER}(?:(?! i | it | the \w+ \w+s )[\w ]){{0,60}} (?:{VERB}|you {MUST})"
        r"|\b(?:in|from|of) your (?:replies|answers|responses|messages|commits|summaries)\b"
    ),
    custom=(
        r"^(?:here |[\w ]{0,30} (?=we ))?(?:we|our team|the team|this team|everyone here) "
        r"(?:(?:always|never|only|usually|normally|generally|all|strictly|dont|do not|doesnt) )*"
        rf"(?:{METHOD}|(?:use|keep|follow|prefer|avoid|stick|support|target|deploy|ship|merge|rebase|release|indent"
        r"|treat|require|allow|do|work|call|favou?r|build|version|touch|edit|mock|practi[sc]e)s?\b|standardi[sz]ed?)"
        r"(?! (?:into|it|this|that)\b)|^(?:i|we) (?:(?:really|always|generally|much|strongly|usually|only|just) )*"
        r"(?:prefer|like|love|hate|dislike|expect|cant stand|dont like|do not like"
        r"|(?:dont|do not|never) (?:ever )?want|insist|am allergic|favou?r) "
        r"(?!(?:it|this|that|what|how|the new|the look|the idea|the result|your)\b(?! when))"
        rf"|^(?:i|we) always want |^(?:i|we) (?:only )?(?:want|need) (?:{ALL}|to (?:approve|review|be asked|be told"
        rf"|\w+ .* (?:before you|whenever|every time))|{KIND} (?!for\b|on\b|of\b)\w)"
        r"|^(?:id|i would) (?:much )?(?:rather|prefer)|^im not a fan|\b"
        r"(?:off[ _]limits|out of bounds|is hands off|no[ _]go|sacred|untouchable|hands_off|non[ _]negotiable|a must$"
        r"|taboo"
        r"|(?:is|are) (?:strictly |now )?(?:banned|forbidden|prohibited|mandatory|compulsory|verboten|not yours)"
        r"|(?:is|are|thats) (?:\w+ )?(?:my|mine|our|\w+s) (?:job|call|responsibility|territory|turf|domain|department"
        r"|decision|business)|(?:is|are) (?:owned|maintained|managed) by|belongs? to (?:\w+ ){1,3}team"
        r"|source of truth|(?:needs?|requires?) my (?:ok|okay|approval|sign|permission|review|go)\w*"
        r"|go(?:es)? through me)\b|^(?:i|ill|i will) (?:do|handle|run|make|take care of|write|review|merge|push"
        r"|commit|approve|deploy|release)\b.* (?:myself|personally)\b"
        r"|^(?:our|my|the|house|team) (?:\w+ )?(?:rule|policy|convention|standard|style|preference|practice|principle"
        rf"|habit)(?: here)? (?:is|says) |^(?:{ALL}[\w ]{{0,50}}|{KIND}(?: \w+){{0,4}}) "
        rf"(?:{MUST}|{MUST_NOT}|may only|can only)\b(?! have been| be "
        r"(?:broken|down|wrong|\w+ing|stale|corrupt))"
        rf"|{MUST} [\w ]{{1,40}} before (?:you|every|each|any) (?!start|begin|leave|go)"
        rf"|^(?:the|this|our) (?:whole |entire )?(?:project|app|code ?base|repo) {MUST} (?:support|work|run)\b"
        r"|^(?!it |this |that |i )[\w ]{1,50} "
        rf"(?:{MUST} (?:always|never|stay|remain|keep)|(?:must|may) not|mustnt)\b|\bas a standing \w+"
        r"|\bis (?:the|our) (?:law|rule|standard|norm|convention|default)(?: here)?$"
        r"|^(?:this|our|the) (?:repo\w*|project|code ?base|team) (?:never|always|doesnt use|does not use|bans"
        r"|forbids)|\b(?:team|folks|people|ops|sre) owns?\b|\bis (?:the |our )?(?:\w+ )?teams$"
        r"|\bbelongs? to (?:my|another|someone)\b|\b(?:is|are) (?:up to me|for me to|on me|mine)\b"
        r"|^(?:id|i would) like .* (?:before|after|whenever) (?:any|every|each|you)\b"
        r"|\b(?:annoys?|bugs?|irritates?) me\b|\bdrives? me (?:nuts|crazy|mad)|^you only (?!\w+ed\b)\w+ \w"
        r"|\b(?:dir|directory|folder|module|package|branch|\w+_) (?:is|are) (?!always\b)\w+[^su\W]s$"
        r"|^i own \w|^i find .{3,60} (?:easier|better|clearer|annoying|noisy|hard)"
        r"|^(?:the|our) team (?!was|has|is\b|says|needs|wants)\w+s \w|^i go by\b"
        r"|\b(?:ive|weve|have|has) always (?:lived|been kept|gone|used|leaned|preferred|liked|kept|done)\b"
        r"|^must (?:support|be|work|run|stay|keep|not|use)\b|^port \d+ (?:is|belongs)\b"
        r"(?! (?:already|not|still|busy|blocked))|\bi (?:do|handle) (?:it )?myself$|\bstays? that way$"
    ),
    generic=(
        rf"^(?:{ALL}(?: \w+){{1,4}}|(?:our )?{KIND}(?: \w+){{0,2}}|everything|nothing|anything \w+(?: \w+){{0,3}}) "
        r"(?:always |never |only |all )?(?:(?:go|goes|live|lives|belong|belongs|sit|sits) "
        r"(?:in|into|under|next|to|on|through|at|with|beside|behind|via)"
        r"|(?:stays?|uses?|has an?|includes?|explains?|follows?|gets? (?:an?|its|their)|needs?(?! \w+ing)|requires?"
        r"|carry|carries|(?:start|end|begin|ship)s? with|comes? (?:from|with|first))"
        r"|(?:is|are|gets?) (?:always |never |only |all )?(?:stored|written|named|kept|done|handled|formatted"
        r"|prefixed|generated|squashed|pinned|reviewed|signed|expressed|split|merged|deployed|wrapped|required"
        r"|preferred"
        r"|not allowed|in [a-z]+$|\w*case|utc))\b|^(?:this|our|the) (?:whole )?"
        r"(?:repo\w*|project|code ?base|team|stack) (?:only )?(?:uses|follows|targets|is on|runs on|sticks|supports"
        r"|requires|is \w+[ _]only)\b|^(?!.*\b(?:page|screen|ui|app|window|browser|tab|terminal|button|field|input"
        r"|disk|filesystem)\b).{1,50} (?:is|are) (?:frozen|read[ _]only|locked down|generated|vendored)\b"
        r"|^one [\w ]{1,30} per \w+|^(?!(?:no|im|its|thats|i|it|this|that|still|why|maybe|probably|definitely|if)\b"
        r"|\w+ (?:is|are|was|do|does|did|will|can)\b)\w+(?: \w+)? (?:over|not) (?!\w+(?:ing|ed)\b)\w+(?: \w+)?$"
        r"(?<!working)(?<!found)(?<!yet)(?<!sure)|^(?:\w+ ){1,3}only(?: please| pls)?$|^(?:max|maximum|at most)\b"
        rf"|\b\d+ \w+ (?:max|tops)\b|{HERE}|^(?!{RESULT}|{DEFINITE})\w+(?: \w+){{0,2}} (?:for|on|in) "
        r"(?:all|every|any|everything|anything)\b|^(?:\w+ ){1,3}(?:everywhere|always)$"
        r"|^(?:here )?we (?:(?:always|never|only|usually|dont|do not) )*"
        rf"(?!{NOT_A_VERB}|(?:are|can|cant|could|should|must|will|would|might|may|just|still|now|also|already|get"
        r"|found|lost|made|broke|hit|sent|took|left|built|wrote|both|havent|didnt|cannot|keep \w+ing)\b)\w+ "
        r"(?!it\b|this\b|that\b)\w|\bgets? (?:rejected|bounced|flagged) (?:in|at) (?:code )?review"
        rf"|^{KIND} (?:in|under|below|within|at most|up to) (?:\d+ \w+|\w*case|english|chinese|typescript|python"
        r"|markdown)$|\b(?:is|are) (?:protected|reserved|taken by|in use by|used by (?:my|another))\b"
        rf"|^our {KIND} (?:talk|speak|run on|communicate|return)\b|^(?:every|each) (?:\w+ ){{1,2}}returns "
        r"(?:json|an?)\b"
    ),
    timeless=(
        rf"^(?!{DEFINITE}|(?!commit |test |log |branch ){VERB}|.*\b{HAPPENS}|.* (?:is|are) \w+ing\b)"
        rf"(?:(?:\w+ ){{0,2}}{CRAFT} (?!\w+ed\b|for\b|of\b)\w+ \w|(?:anything|everything) (?:in|under)\b"
        r"|.* (?:everywhere|only)(?: please| pls)?$)|^(?:the )?(?:min|max|minimum|maximum|default"
        r"|target) [\w ]{1,30} is (?!not\b)"
    ),
    craft=rf"\b{CRAFT}",
    heading=(
        r"^(?:(?:a|an|the|my|our|some|few|one|two|three|four|five|\d|more|other|new|ground|house|hard|golden|general"
        r"|team|standing|basic|project|repo|coding|style|working|important|here|heres|are|is|these|follow|couple|of"
        r"|quick) )*(?:rules?|conventions?|guidelines?|polic(?:y|ies)|preferences?|principles?|standards?|norms"
        r"|agreements?|house style|style guide|standing (?:orders?|instructions?)|non_negotiables?|dos and donts)"
        r"(?: \d| (?:for|of|in|to|here|i|we|around|while|when|before)\b.{0,40})?$"
        r"|^(?:remember|keep in mind|bear in mind|for future reference|for the record|always|no exceptions|ever)$"
        r"|\b(?:how (?:i|we) (?:\w+ ){0,2}(?:work|roll|do|like|operate)|the way (?:i|we) (?:work|do|like)"
        r"|(?:my|our) ways? of working"
        r"|(?:thats|its|this is|that is|it is) (?:just )?(?:an? |the |our |my )?(?:\w+ )?"
        r"(?:rule|policy|convention|habit|standard|norm|tradition|preference|house style)|always (?:has|have) been"
        rf"|(?:applies|goes for) (?:to )?every)|^{HERE}$|\bpet peeves?$|^(?:bear|keep) (?:that|this|it) in mind$"
        r"|\bhow its done\b|\bi expect (?:from|of) you$|^(?:cut it out|knock it off|stop (?:it|that)|permanently"
        r"|for good|forever)$"
        r"|\b(?:that|this|which) (?:wont|will not|never) changes?$|^thats just me$|^personal preference$"
    ),
    order=(
        rf"^(?:(?:now|first|next|then|today|quickly|immediately|go|lets|time to|go ahead and|(?:you|we|i) {MUST}"
        rf"|(?:i|we) (?:want|need) to) )*{VERB}|^(?:next up|next|first job|todo|lets|on to|onto|i need an?"
        r"|i want an?)\b"
    ),
    errand=r"^(?:write|draft|create|make|build|generate|give me|compose) (?:me )?(?:an?|one|some)\b",
    general=rf"^(?!.*\b(?:the|this|that|these|those|it|now)\b){METHOD} (?:me )?(?:{KIND}|your|everything)",
    single=(
        r"\b(?:right (?:now|away)|immediately|asap|today|tonight|tomorrow|next (?:week|month)"
        r"|this (?:morning|afternoon)|real quick|by (?:eod|noon|\w+day|\d+ ?[ap]m)"
        r"|before (?:lunch|noon|\w+day|the (?:demo|meeting|call))|(?:when|once|after) "
        r"(?:youre|you are|you get|you have) (?:done|finished|a (?:chance|moment|minute|sec))"
        r"|before you (?:start|begin|go|leave|continue|do anything else)|if you (?:can|could|have time|get a))\b"
    ),
    accomplished=(
        rf"\b{MUST} (?:go$|be (?:deleted|removed|pruned|purged|gone|fixed|renamed|reverted|restarted|renewed|wiped"
        r"|finished|done$)"
        rf"|(?!read|review){RESULT} (?:the|this|that|it|these|those|my)\b)"
    ),
    repeated=r"\b(?:always|never|whenever|(?:every|each|any) ?time|before|after|when|if|future|now on|forward)\b",
    fault=(
        r"\b(?:(?:fail|crash|hang|freez|break|throw|flicker|leak|disappear|vanish|stall)(?:s|es|ed|ing)|broken?|stuck"
        r"|full of|times? out|timed out|wrong|weird|odd|strange|somehow|for some reason|doesnt|isnt|wont|didnt|arent"
        r"|flaky|not working|happens|dies|on the (?:second|third) (?:try|attempt)|missing|blank|garbled|twice"
        r"|keeps \w+ing|bug(?:gy)?|regression"
        r"|(?:40[1-9]|41\d|42\d|50[1-4]|[45]00(?=s\b|$))s?(?! ?(?:lines|words|char|ms|行|字|毫秒))"
        r"|but (?:it|they|i get)|even (?:though|when)|since (?:the|\w+day|last|we|i|this)"
        r"|never (?:receive|get|see|hear|arrive)s?|spam|no matter (?:what|how|which) i"
        r"|(?:get|getting|got|see|seeing) (?:an? )?(?:\w+ )?error)\b"
    ),
    complaint=(
        r"\b(?:is|its|thats|like) (?:a bug|a regression|wrong|broken|not right|annoying)\b|\bthat (?:breaks|causes)\b"
        r"|^but (?:it|they|right now|currently)\b|^(?:right now|currently|instead) (?:it|they)\b"
        r"|^(?:they|it) should (?:be|show)\b"
    ),
    symptom=r"\bjust to get it to\b",
    narrative=r"\b(?:yesterday|used to work|so annoying)\b",
    inquiry=(
        r"^(?:(?:take a |have a )?look(?: into| at)?|fix|investigate|check|debug|dig in(?:to)?|sort|help|thoughts"
        r"|any ideas?)(?: it| that| this| them)?(?: out| please| pls)?$|^(?:find|figure|work) out|^(?:see )?why\b"
        r"|^whats (?:going on|wrong|up)"
    ),
    question=(
        r"\?$|\bhow (?:does|do i)\b|^(?:why|what(?! (?:i|we) )|whats|how(?! (?:i|we) )|where(?! possible)"
        r"|which(?! is)|who"
        r"|is (?:it|there|that|this)|are (?:we|you|there)|should (?:i|we)|do (?:i|we|you)|does|did|i wonder|wondering"
        r"|not sure|maybe|perhaps)\b"
    ),
    request=r"^(?:(?:and|also|oh|btw|please|pls|from now on|going forward) )*(?:can|could|would|will) (?:you|u)\b",
    hearsay=(
        r"^(?!(?:i|we|as i|like i|legal|security|compliance|(?:our|company) policy|dont|never|always|if"
        r"|when\w*)\b)[\w ]{0,40}?\b(?:says?|said|saying|claims?|claimed|told me|tells me|insist(?:s|ed)|wrote"
        r"|(?<!i )reads|states|argues?|recommends?|suggest(?:s|ed)|thinks|believes|warns|complains|swears|swore"
        r"|preach\w+)\b|\b(?:according to|used to|i (?:read|heard) (?:that|somewhere|online|you|it)"
        r"|(?:my|our|the) (?:old|last|previous|former) (?:job|team|company))\b"
        r"|^(?:hypothetically|suppose|imagine|what if|(?:the )?(?:error|warning|output|message|exception)(?: is)?$)"
        rf"|\b(?:found|saw|got|getting|theres) (?:this|a|an) (?:\w+ )?{SOURCE}"
    ),
    dissent=(
        r"\b(?:nonsense|rubbish|i disagree|dont agree|dont buy|idk|havent decided|just kidding|jk|kidding"
        r"|thats (?:silly|dumb|outdated))\b"
    ),
    condition=r"^(?:if|when|whenever|before|after|unless|once|while|until|during|for|in|on|(?:every|each|any) ?time)\b",
    recurring=(
        rf"^{TRIGGER}|^(?:if|when) (?:a|an|any|\w+s (?:fail|break|conflict)|there)\b"
        rf"|^for (?:any|all|every|new|{KIND}$)|^in (?:new|any|all|every)\b"
    ),
    tail=(
        r"^(?:unless|except|not|or|nor|even|only|including|especially|ever|without|but|like|e_g|i_e|such as"
        r"|other than|apart from|rather than|instead|otherwise|no exceptions|until|at most|and (?:\w+ ?){1,2}$)"
    ),
    guards=r"\b(?:commit|push|touch|edit|modify|delete|remove|install|deploy|merge|run|stay|leave|hands|read|open)\b",
    pronoun=(
        r"^(?:\w+ ){1,3}(?:it|that|this|them|those|these)(?: again| ever| anymore| please| up)*$"
        r"|^(?:stay (?:out|away)|keep (?:out|off)|hands off|(?:dont|do not|never) touch)$"
        r"|^(?:they|it|(?:that|this) (?:thing|one|script|file)) (?:must|should|can)\b"
    ),
    paste=(
        r"\b(?:(?:heres?|here (?:is|are)|this is|below is|got|found|saw|received"
        r"|(?:see|look at|read|check)(?= this|.*:$)) (?:this|what|(?:\w+ ){0,3}"
        r"(?:log|output|error|trace|email|mail|message|readme|docs?|ticket|issue|comment|text|article|post|snippet"
        r"|file|excerpt|page|review|prompt|notes|transcript|guide|contract)s?\b)|past(?:ed|ing)|copied"
        r"|forward(?:ed|ing)|fwd|(?:says|said|wrote|reads|sent(?: me)?(?: this)?|prints|shows|contains)\W*$"
        r"|(?:translate|summari[sz]e|proofread|rewrite|rephrase|polish|explain|review|shorten|critique)\b.{0,40}"
        r"(?:this|these|following|below|:)|what (?:does|do|is) (?:this|these)(?!.*\. )"
        r"|^from (?:the|their|a|an)\b.{0,50}:|(?:log|output|error|traceback|stderr|readme|email|ticket|excerpt"
        r"|contents?|text)s?:$|(?:add|put|write|append|insert|save) (?:this|these|the following)\b)"
        r"|\b(?:e?mail|message|letter|note|comment|review|reply|feedback|ticket|post|slack|log|output|docs?|readme"
        r"|guide|blog|article|snippet|excerpt|quote)s? (?:from|by|i got|we got|says?|below|of)\b.{0,60}:$"
        r"|\bwrote(?: in)?:$|\b(?:getting|seeing|got) this\b"
    ),
    afterthought=r"^(?:thats|that is|that goes|this is|its|always|no exceptions|ever)\b",
    source=rf"\b{SOURCE}",
    arrives=(
        rf"\b(?:{SOURCE}|(?:review|complaint|tweet|dm|text|banner|popup|sign|memo|spec|contract|header|line)s?\b"
        r"(?! (?:the|my|this)\b)|(?:got|found|saw|seen|seeing|getting|received|spotted|came across|sent|posted)"
        r"(?: th(?:is|ese)\b|$)"
        r"|(?:says?|said|wrote|writes|printed|prints|replied)$|translate|proofread|summari[sz]e|rephrase|reword"
        r"|^this \w+ed\b|(?:^|\w+ )from (?:our|my|the|an?)\b)"
    ),
    others=(
        r"\b(?<!for )(?<!for a )(?<!for my )(?<!for our )(?<!for the )"
        r"(?:some(?:one|body)|friends?|colleagues?|coworkers?|teammates?|customers?|clients?|vendors?|their|they"
        r"|stack ?overflow|reddit|forum|online|random|another)\b"
    ),
    about_text=(
        r"^(?:what|whats|why|how|who|is|are|does|do|should|would)\b.*\b(?:this|that|it|they|them|he|she)\b(?! clear"
        r"| ok)"
        r"|\b(?:(?:a|we|to) (?:\w+ )?(?:reply|respond|response|answer)|translate|curious|agree|fair|true)\b"
    ),
    pasted_above=(
        r"\b(?:the (?:text |\w+ )?above|(?:thats|that is|that was|this is) (?:from|what)"
        r"|what does (?:this|that|it) mean|(?:translate|summari[sz]e|proofread) (?:this|that|it))\b"
    ),
)
