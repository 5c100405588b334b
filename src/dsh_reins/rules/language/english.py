"""The signs of English."""

from dsh_reins.rules.language.cues import Cues
from dsh_reins.rules.language.english_words import (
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
    RULE,
    SOURCE,
    TRIGGER,
    VERB,
    WORK,
)

ENGLISH = Cues(
    filler=(
        r"(?:and|also|but|so|oh|ok|okay|btw|fyi|psa|please|pls|plz|kindly|hey|well|then|plus|separately|yeah|yes|hmm+"
        r"|um+|just(?! this| for| once)|lastly|finally|anyway|again|seriously|honestly|actually|by the way|heads up"
        r"|note that|(?:remember|dont forget|do not forget|be sure|make sure|try|be careful) (?:to|that you|that|you)"
        r"|make sure|(?:its|it is) (?:\w+ )?(?:important|essential|critical|crucial) (?:that you|that|to)"
        r"|(?:just )?so you know|(?:i want|i need|id like|i would like|i expect|id prefer) you to"
        r"|(?:can|could|would|will) (?:you|u))(?:\s+|$)"
    ),
    shift=r"^(?:oh |and )*(?:also|btw|by the way|separately|fyi|unrelated|one more thing|ps|p_s|remember|note that)\b",
    lasting=(
        r"\b(?:from (?:now|here|today|this point)(?: on\w*| forward)|(?:going|moving) forwards?|in (?:the )?future"
        r"|henceforth|hereafter|at all times|as a (?:general )?rule|in general|without exception|on no account"
        r"|at no (?:point|time)|under (?:no|any) circumstances?|next time|starting (?:now|today)"
        r"|(?:now|today) onwards?|(?:for|throughout|during) (?:the rest of |the remainder of )?(?:this|the|our) "
        r"(?:whole |entire )?(?:session|conversation|chat|project))\b"
        rf"|{OPEN}(?:always|never(?: ever)?)(?: |(?=[^ -~]))(?!{NOT_A_VERB}|again$)[^\s]"
        rf"|^(?:you|u) (?:{MUST} always|always {MUST}|(?:must|should|may|can|will|are to) never)\b"
        r"|^(?:dont|do not) ever\b|^(?:switch|stick|use|keep|stay|go back)\b.* (?:for good|permanently|forever)\b"
    ),
    adverbial=(
        r"^(?:from (?:now|here|today|this point)(?: on\w*| forward| on out)?|(?:going|moving) forwards?"
        r"|in (?:the )?future|henceforth|at all times|as a (?:general )?rule|in general|no matter what|next time"
        r"|by default|(?:for|throughout|during) (?:the rest of )?(?:this|the|our) (?:whole |entire )?"
        r"(?:session|conversation|chat))$"
    ),
    setting=rf"^(?:{HERE}|by default|in general|next time)$",
    ban=(
        rf"{OPEN}(?:dont|do not)(?: |(?=[^ -~]))(?!{NOT_A_VERB})[^\s]|^not (?:to )?{VERB}"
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
        rf"^(?:(?:you|u|we) {MUST} )?(?:only |just )?(?:use (?!(?:this|that|it|these|those|them)\b"
        r"|.* to \w+ (?:it|this|that|the)\b)|prefer|favou?r|default to|stick (?:to|with)|follow (?!up)|adhere"
        r"|keep (?!going|working|trying|at it|it up|on\b|getting|seeing|in mind|up\b)|(?:pick|choose) .* over |stay "
        r"|treat |assume |indent |prefix |(?:reply|respond|answer|speak|talk|write|communicate|think|explain)"
        r"(?: things| everything)?(?: to me| back)?(?: only)? (?:in|using|like|briefly|concisely|plain|english"
        r"|chinese)|call me|address me|refer to me|be (?:more |less |very )?"
        r"(?:brief|concise|terse|direct|blunt|honest|polite|explicit|formal|specific|verbose)"
        r"|(?:ask|check with|consult|confirm with|clear .{1,30} with|run .{1,30} (?:by|past))"
        r"(?: me| first| before)|(?:get|wait for) my (?:ok|okay|approval|permission|go|sign|confirmation)|go easy"
        rf"|err on|aim for|{METHOD} (?:me )?(?:your \w+|{KIND})(?: \w+)? "
        r"(?:in|as|with|under|next to|after|using|by|through|at|inside|beside|alongside|like|first|via|from|before)\b"
        rf"(?! (?:this|that|it)\b))|^only {VERB}|^{VERB} only\b(?! (?:returns|shows|works|finds|runs|gives))"
    ),
    habit=(
        rf"^(?:(?:you|u|we) {MUST} )?(?:{VERB}|stop|pause|consult)(?!.*\bso\b).*{TRIGGER}"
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
        rf"|^(?:i|we) (?:always |only )?(?:want|need) (?:{ALL}|to (?:approve|review|be asked|be told"
        rf"|\w+ .* (?:before you|whenever|every time))|{KIND} (?!for\b|on\b|of\b)\w)"
        r"|^(?:id|i would) (?:much )?(?:rather|prefer)|^im not a fan|\b"
        r"(?:off[ _]limits|out of bounds|no[ _]go|sacred|untouchable|hands_off|non[ _]negotiable|a must$|taboo"
        r"|(?:is|are) (?:strictly |now )?(?:banned|forbidden|prohibited|mandatory|compulsory|verboten|not yours)"
        r"|(?:is|are|thats) (?:\w+ )?(?:my|mine|our|\w+s) (?:job|call|responsibility|territory|turf|domain|department"
        r"|decision|business)|(?:is|are) (?:owned|maintained|managed) by|belongs? to (?:\w+ ){1,3}team"
        r"|source of truth|(?:needs?|requires?) my (?:ok|okay|approval|sign|permission|review|go)\w*"
        r"|go(?:es)? through me)\b|^(?:i|ill|i will) (?:do|handle|run|make|take care of|write|review|merge|push"
        r"|commit|approve|deploy|release)\b.* (?:myself|personally)\b"
        r"|^(?:our|my|the|house|team) (?:\w+ )?(?:rule|policy|convention|standard|style|preference|practice|principle"
        rf"|habit)(?: here)? (?:is|says) |^(?:{ALL}[\w ]{{0,50}}|{KIND}(?: \w+){{0,4}}) "
        rf"(?:{MUST}|{MUST_NOT}|may only|can only)\b(?! have been| be "
        r"(?:broken|down|wrong|failing|missing|stale|corrupt))|^(?!it |this |that |i )[\w ]{1,50} "
        rf"(?:{MUST} (?:always|never|stay|remain|keep)|(?:must|may) not|mustnt)\b|\bas a standing \w+"
        r"|\bis (?:the|our) (?:law|rule|standard|norm|convention|default)(?: here)?$"
        r"|^(?:this|our|the) (?:repo\w*|project|code ?base|team) (?:never|always|doesnt use|does not use|bans"
        r"|forbids)|\b(?:team|folks|people|ops|sre) owns?\b|\bis (?:the |our )?(?:\w+ )?teams$"
        r"|\bbelongs? to (?:my|another|someone)\b|\b(?:is|are) (?:up to me|for me to|on me|mine)\b"
        r"|^(?:id|i would) like .* (?:before|after|whenever) (?:any|every|each|you)\b"
        r"|\b(?:annoys?|bugs?|irritates?) me\b|\bdrives? me (?:nuts|crazy|mad)|^you only (?!\w+ed\b)\w+ \w"
        r"|\b(?:dir|directory|folder|module|package|branch|\w+_) (?:is|are) (?!always\b)\w+[^su\W]s$"
        r"|^i find .{3,60} (?:easier|better|clearer|annoying|noisy|hard)"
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
        r"|prefixed|generated|squashed|pinned|reviewed|signed|expressed|split|merged|deployed|required|preferred"
        r"|not allowed|in \w+$|\w*case|utc))\b|^(?:this|our|the) (?:whole )?"
        r"(?:repo\w*|project|code ?base|team|stack) (?:only )?(?:uses|follows|targets|is on|runs on|sticks|supports"
        r"|requires|is \w+[ _]only)\b|^(?!.*\b(?:page|screen|ui|app|window|browser|tab|terminal|button|field|input"
        r"|disk|filesystem)\b).{1,50} (?:is|are) (?:frozen|read[ _]only|locked down|generated|vendored)\b"
        r"|^one [\w ]{1,30} per \w+|^(?!(?:no|im|its|thats|i|it|this|that|still|why|maybe|probably|definitely|if)\b"
        r"|\w+ (?:is|are|was|do|does|did|will|can)\b)\w+(?: \w+)? (?:over|not) (?!\w+(?:ing|ed)\b)\w+(?: \w+)?$"
        r"(?<!working)(?<!found)(?<!yet)(?<!sure)|^(?:\w+ ){1,3}only(?: please| pls)?$|^(?:max|maximum|at most)\b"
        rf"|\b\d+ \w+ (?:max|tops)\b|{HERE}|^(?!{RESULT})\w+(?: \w+){{0,2}} (?:for|on|in) "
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
    quantified=r"\b(?:all|every\w*|any\w*|only|always|never|not|no)\b",
    heading=(
        r"^(?:(?:a|an|the|my|our|some|few|one|two|three|four|five|\d|more|other|new|ground|house|hard|golden|general"
        r"|team|standing|basic|project|repo|coding|style|working|important|here|heres|are|is|these|follow|couple|of"
        r"|quick) )*(?:rules?|conventions?|guidelines?|polic(?:y|ies)|preferences?|principles?|standards?|norms"
        r"|agreements?|house style|style guide|standing (?:orders?|instructions?)|non_negotiables?|dos and donts)"
        r"(?: \d| (?:for|of|in|to|here|i|we|around|while|when|before)\b.{0,40})?$"
        r"|^(?:remember|keep in mind|bear in mind|for future reference|for the record|always|no exceptions|ever)$"
        r"|\b(?:how (?:i|we) (?:\w+ ){0,2}(?:work|roll|do|like|operate)|the way (?:i|we) (?:work|do|like)"
        r"|(?:thats|its|this is|that is|it is) (?:just )?(?:an? |the |our |my )?(?:\w+ )?"
        r"(?:rule|policy|convention|habit|standard|norm|tradition|preference|house style)|always (?:has|have) been"
        rf"|(?:applies|goes for) (?:to )?every)|^{HERE}$|\bpet peeves?$|^(?:bear|keep) (?:that|this|it) in mind$"
        r"|\bhow its done\b|^(?:cut it out|knock it off|stop (?:it|that)|permanently|for good|forever)$"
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
    fault=(
        r"\b(?:(?:fail|crash|hang|freez|break|throw|flicker|leak|disappear|vanish|stall)(?:s|es|ed|ing)|broken?|stuck"
        r"|full of|times? out|timed out|wrong|weird|odd|strange|somehow|for some reason|doesnt|isnt|wont|didnt|arent"
        r"|flaky|not working|missing|blank|garbled|twice|keeps \w+ing|bug(?:gy)?|regression"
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
    inquiry=(
        r"^(?:(?:take a |have a )?look(?: into| at)?|fix|investigate|check|debug|dig in(?:to)?|sort|help|thoughts"
        r"|any ideas?)(?: it| that| this| them)?(?: out| please| pls)?$|^(?:find|figure|work) out|^(?:see )?why\b"
        r"|^whats (?:going on|wrong|up)"
    ),
    question=(
        r"\?$|^(?:why|what(?! (?:i|we) )|whats|how(?! (?:i|we) )|where(?! possible)|which(?! is)|who"
        r"|is (?:it|there|that|this)|are (?:we|you|there)|should (?:i|we)|do (?:i|we|you)|does|did|i wonder|wondering"
        r"|not sure (?:if|whether))\b"
    ),
    request=r"^(?:(?:and|also|oh|btw|please|pls|from now on|going forward) )*(?:can|could|would|will) (?:you|u)\b",
    hearsay=(
        r"^(?!(?:i|we|as i|like i|legal|security|compliance|(?:our|company) policy|dont|never|always|if"
        r"|when\w*)\b)[\w ]{0,40}?\b(?:says?|said|saying|claims?|claimed|told me|tells me|insist(?:s|ed)|wrote"
        r"|(?<!i )reads|states|argues?|recommends?|suggest(?:s|ed)|thinks|believes|warns|complains|swears"
        r"|preach\w+)\b|\b(?:according to|used to|i (?:read|heard) (?:that|somewhere|online|you|it)"
        r"|(?:my|our|the) (?:old|last|previous|former) (?:job|team|company))\b"
        r"|^(?:hypothetically|suppose|imagine|what if|(?:the )?(?:error|warning|output|message|exception)(?: is)?$)"
        rf"|\b(?:found|saw|got|getting|theres) (?:this|a|an) (?:\w+ )?{SOURCE}"
    ),
    dissent=(
        r"\b(?:nonsense|rubbish|i disagree|dont agree|dont buy|just kidding|jk|kidding|thats (?:silly|dumb|outdated))\b"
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
    for_task=(
        rf"\b(?:(?:for|in|on|with) (?:just )?(?:this|that) (?:\w+ )?{WORK}|for (?:this|that)(?: \w+)?(?: only)?$"
        r"|this (?:time|once|round)|just (?:this|here|for)|for (?:now|the moment|the time being|starters)|yet"
        r"|right now|(?:anything|nothing|everything) else|(?:any )?other (?:files?|code|tests?|changes)"
        r"|keep (?:it|this)|the rest$|(?:while|when) (?:youre at it|(?:you do|doing) (?:it|this|that|so)))\b"
        r"|\bfor (?:the|this) [\w ]{1,24} only\b|^this \w+ (?:must|should|needs|has to|cant|can)\b"
        r"|^this \w+ (?:only|just)$"
    ),
    specifies=rf"^(?!{ALL}|(?:\w+ ){{0,2}}{CRAFT}|you\b|we\b|.*\b(?:always|never|stay|remain)\b).* {MUST}\b",
    spec_list=r"\b(?:requirements?|acceptance criteria|specs?|features)$",
    passing=(
        r"\b(?:option|approach|alternative|variant)\b|\bthe (?:first|second|third|former|latter|other|existing"
        r"|steps)\b|\b(?:like|love|hate) the \w+$|^avoid the .* by\b|\bbe able to\b|\bto be \w+er$"
        r"|\b(?:results?|findings|output|answer) (?:in|to|as) (?:an? \w+|\w+_\w+)$|\bin (?:more )?detail$|^stay tuned"
        r"|^each \w+ has\b"
    ),
    for_period=(
        r"\b(?:while (?:we|i|im|the|this|that|its|were|you|youre|\w+ing)|during (?:the|this|todays)"
        r"|for (?:today|tonight)|(?:until|till) (?!i (?:say|tell|ask|approve|confirm)|further|told|asked)|today"
        r"|tonight|temporarily|this (?:week|sprint|afternoon|morning)|for the (?:next|demo|duration))\b"
    ),
    finished=(
        r"\b(?:done|finished|over|merged|shipped|posted|sent|landed|fixed|solved|resolved|complete[d]?|ended|wrapped"
        r"|released|deployed|is (?:out|back|live|up)|im back|went|go ahead|checked|all good|thanks|worked|works|found"
        r"|moving on|next|new task)\b"
    ),
    resumed=(
        r"^(?:(?:ok|okay|yes|yeah|yep|sure|please|no|hmm)\W*)*(?:$|continue|go on|go ahead|keep going|carry on"
        r"|proceed|resume|try again|retry|also|and |but |still|wait|you (?:missed|forgot)"
        r"|(?:it|that|its) (?:still|didnt|doesnt))"
    ),
    obsolete=(
        r"\b(?:is|are) (?:gone|dead|retired|deprecated|no more)\b|\b(?:we|i|weve|ive) "
        r"(?:dropped|ditched|retired|removed|deleted|stopped using|(?:moved|migrated|switched) (?:off|away from))\b"
    ),
    lift=(
        r"\b(?:no longer (?:appl|hold|stand|need|matter|requir|necessary|relevant|frozen|off|ban|in effect|have"
        r"|care)\w*|(?:doesnt|does not|(?<=\w )dont) (?:apply|hold|matter)|lift(?:ed|ing)|rescind\w*|revok(?:ed|ing)"
        r"|withdraw\w*|unfrozen|fair game|take (?:\w+ )?back|(?:dont|do not) (?:need|have) to .{0,60}any ?more"
        r"|(?:not|isnt|arent) (?:needed|required|necessary|a \w+|off|banned|frozen|important).{0,20} any ?more"
        rf"|{RULE}.{{0,40}} (?:is|are) (?:now )?(?:over|off|gone|dead|void|cancell?ed|obsolete|dropped|history"
        r"|done))\b|^(?:you can |lets |im |we can )?(?:(?:forget|disregard|scratch|strike|never ?mind|nvm) \w"
        r"|(?:ignore|drop|dropping|scrap|cancel|remove|lift|revoke|ditch|retire|kill|undo|relax) "
        rf"(?:what i|(?:the|that|my|those|all|both|every)\b.{{0,40}}\b{RULE}|{RULE}|the \w+ one$"
        r"|(?:the|that) [\w ]{1,30} (?:thing|bit|business)$))|\bconsider .{1,40} (?:void|gone|dropped)"
        r"|\b(?:rule|ban|restriction)s? (?:can go|no more)|\b(?:relaxing|dropping|lifting|scrapping|taking back) "
        r"(?:that|this|the)\b|\bchanged? my mind (?:about|on)\b|\bpretend i (?:never|didnt)\b"
        r"|\b(?:is|are) (?:now |all |both )?(?:void|moot|rescinded|thawed|back in play|back on the table|up for grabs"
        r"|all yours)\b|\b(?:doesnt|dont) count\b|\b(?:you|we|i) no longer\b|\bi (?:was wrong about|retract)\b"
        rf"|\b{RULE} (?:has|have|was|were) (?:been )?(?:expired|ended|dropped|removed|relaxed|scrapped|cancell?ed)\b"
    ),
    discard=r"^(?:lets |you can )?(?:drop|scrap|remove|ditch|forget|ignore|lose|kill|cancel) (?:it|that|them)$",
    permit=(
        r"\b(?:(?:you|u|we) (?:can|may)(?! not| never| only)|(?:youre|you are) (?:now )?"
        r"(?:free|allowed|welcome|cleared)|feel free|go ahead and .* (?:whenever|from now on|freely)"
        r"|i dont (?:mind|care))\b|^(?!(?:the|this|that|your|my|last)\b(?!.*\b(?:now|again|after all|to \w+)\b)).*\b"
        r"(?:is|are|its) (?:\w+ )?(?:fine|ok|okay|allowed|permitted|open|unlocked|welcome)\b"
        r"|\b(?:what(?:ever)? you (?:need|want|like)$|as you (?:like|see fit|please)|go (?:wild|nuts))"
        r"|^\w+ away$(?<!stay away)(?<!keep away)"
    ),
    waive=(
        r"\b(?:no need|(?:dont|do not) (?:need|have to|bother|worry about)|neednt|(?:is|are) (?:now )?optional"
        r"|(?:can|may|free to) (?:now )?(?:skip|stop|drop|omit|leave out)|without asking)\b"
        r"|^(?:stop|quit|no more) \w+ing"
    ),
    forbids=(
        r"\b(?:never|dont|not|no|nothing|cant|cannot|mustnt|shouldnt|avoid|stop|alone"
        r"|(?:stay|keep|hands) (?:off|out|away)|off[ _]limits|steer clear|frozen|banned|forbidden|prohibited"
        r"|read[ _]only|hate|untouched|my job)\b"
    ),
    retract=r"^(?:(?:scratch|forget|strike|ignore|disregard|cancel) (?:that|it)|never ?mind(?: that)?|nvm)$",
    once=(
        r"\b(?:this (?:once|time|one)|just (?:once|this|for)|one[ _](?:time|off)|exception|for (?:now|this|today)"
        r"|only (?:for|this|here)|(?:can|may|and) (?:commit|push|merge|deploy|edit|delete|run) (?:it|this|that|these)"
        r"|that one)\b"
    ),
    reaffirm=(
        r"\bstill (?:appl|stand|hold|in (?:effect|force|place)|on\b|off|goes)|\b(?:rule|rest|other\w*) (?:stay|stand)"
    ),
    change=(
        r"\b(?:instead(?! of)|i meant?|correction|on second thoughts?|changed? (?:my mind|of plans?)|make (?:that|it)"
        r"|switch(?:ed|ing)?|mov(?:ed|ing) (?:to|off)|migrated|scratch that|(?:go(?:ing)? |^)back to|misspoke"
        r"|replaces?d? that|(?:raise|lower|bump|relax|loosen|tighten|change|increase|reduce) "
        r"(?:that|it|the [\w ]{0,30}(?:limit|cap|max\w*|rule|threshold|minimum)))\b|^(?:thats |its |way )*too \w+$"
    ),
    rethink=(
        r"\b(?:actually|my (?:bad|mistake)|new (?:rule|policy|limit|plan)|update$|now|oops|sorry|wait|rather)\b"
        r"|\b(?:is|are) (?:enough|plenty)\b|^new \w+$|^(?:eh|hmm|nah|no)$"
    ),
    onward=r"\b(?:from (?:now|here|today)|(?:going|moving) forward|henceforth|for good)\b",
    rule_word=rf"\b(?:{RULE}|what i (?:said|told)|everything i)",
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
    pasted_above=(
        r"\b(?:the (?:text |\w+ )?above|(?:thats|that is|that was|this is) (?:from|what)"
        r"|what does (?:this|that|it) mean|(?:translate|summari[sz]e|proofread) (?:this|that|it))\b"
    ),
)
