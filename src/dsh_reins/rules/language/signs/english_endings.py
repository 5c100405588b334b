"""How English limits a rule, lifts it or replaces it."""

from dsh_reins.rules.language.signs.cues import Endings
from dsh_reins.rules.language.signs.english_words import ALL, CRAFT, MUST, PLACE, RULE, WORK

ENGLISH_ENDINGS = Endings(
    for_task=(
        rf"\b(?:(?:for|in|on|with) (?:just )?(?:this|that) (?:\w+ )?{WORK}|for (?:this|that)(?: \w+)?(?: only)?$"
        rf"|^for this (?!{PLACE})\w+|\b(?:for|in|during) this (?!{PLACE})\w+$"
        r"|this (?:time|once|round)|just (?:this|here|for)|for (?:now|the moment|the time being|starters)|yet"
        r"|right now|(?:anything|nothing|everything) else|(?:any )?other (?:files?|code|tests?|changes)"
        r"|keep (?:it|this|the \w+ (?:to|under))|the rest$|(?:while|when) (?:youre at it|(?:you do|doing) (?:it|this"
        r"|that|so)))\b"
        r"|\bfor (?:the|this) [\w ]{1,24} only\b|^this \w+ (?:must|should|needs|has to|cant|can)\b"
        r"|^this \w+ (?:only|just)$"
    ),
    specifies=rf"^(?!{ALL}|(?:\w+ ){{0,2}}{CRAFT}|you\b|we\b|.*\b(?:always|never|stay|remain)\b).* {MUST}\b",
    spec_list=(
        r"\b(?:requirements?|acceptance criteria|specs?|features|steps|tasks|checklist)$|^(?:\w+ )?(?:bugs|issues"
        r"|problems)\b|^(?:to[ _]?dos?|remaining)\b"
    ),
    passing=(
        r"\b(?:option|approach|alternative|variant)\b|\bthe (?:first|second|third|former|latter|other"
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
    reports=(
        r"^(?!i\b|we\b)(?:\w+ ){0,3}(?:\w{2,}[^e\W]ed|done|over|sent|gone|live|out|back|green|up)"
        r"(?: now| again| already| off)?$|^(?:got the|found|that worked|(?:\w+ed|sent|read|did) (?:it|them)|\w+ did$)\b"
        r"|\bwent (?:well|great|fine|out)\b"
    ),
    occasion=r"^(?:for|while|during) (?:the|that|i|im|we|were)\b|^on the \w+ branch",
    resumed=(
        r"^(?:(?:ok|okay|yes|yeah|yep|sure|please|no|hmm)\b\W*+){0,9}(?:$|continue|go on|go ahead|keep going|carry on"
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
        r"|(?:the |number |no )(?:first|second|third|fourth|last|latter|former|\d)$"
        r"|(?:the|that) [\w ]{1,30} (?:thing|bit|business)$))|\bconsider .{1,40} (?:void|gone|dropped)"
        r"|\b(?:rule|ban|restriction)s? (?:can go|no more)|\b(?:relaxing|dropping|lifting|scrapping|taking back) "
        r"(?:that|this|the)\b|\bchanged? my mind (?:about|on)\b|\bpretend i (?:never|didnt)\b"
        r"|\b(?:is|are) (?:now |all |both )?(?:void|moot|rescinded|thawed|back in play|back on the table|up for grabs"
        r"|all yours)\b|\b(?:doesnt|dont) count\b|\b(?:you|we|i) no longer\b|\bi (?:was wrong about|retract)\b"
        rf"|\b{RULE} (?:has|have|was|were) (?:been )?(?:expired|ended|dropped|removed|relaxed|scrapped|cancell?ed)\b"
    ),
    names_rule=(
        rf"\b(?:{RULE}|what i (?:said|told|asked)|(?:the|that|my) [\w ]{{1,30}} (?:thing|bit|business|stuff)\b"
        r"|(?:the|that) (?:first|second|third|last|latter|former) one|(?:both|all|either) of (?:those|them|these))"
    ),
    dismisses=(
        r"\b(?:drop|scrap|ditch|forget|ignore|lose|kill|cancel|bin|axe|nix|toss|wipe|clear|remove|skip)"
        r" (?:it|that|them|those|all)\b|\b(?:dropp|scrapp|ditch|cancell?|binn|ax|nix|retir|abandon|waiv|expir)ed\b"
        r"|\bcan go$|\b(?:(?:is|are) withdrawn|gone|dead|void|history|obsolete|no more|out the window|a mistake"
        r"|overkill|get rid of|done with)\b"
    ),
    reproaches=(
        r"\b(?:you (?:just |have |keep )?(?:\w+ed|broke\w*|forg[eo]t\w*|\w+ing)|remember|(?:dont|do not|never) "
        r"(?:drop|forget|ignore|skip|remove)|follow|obey|respect)\b"
    ),
    permit=(
        r"\b(?:(?:you|u|we) (?:can|may)(?! not| never| only)|(?:youre|you are) (?:now )?"
        r"(?:free|allowed|welcome|cleared)|feel free|go ahead and .* (?:whenever|from now on|freely)"
        r"|i dont (?:mind|care))\b|^(?!(?:the|this|that|your|my|last)\b(?!.*\b(?:now|again|after all|to \w+)\b)).*\b"
        r"(?:is|are|its) (?:\w+ )?(?:fine|ok|okay|allowed|permitted|open|unlocked|welcome|yours)\b"
        r"|\b(?:what(?:ever)? you (?:need|want|like)$|as you (?:like|see fit|please)|go (?:wild|nuts))"
        r"|^\w+ away$(?<!stay away)(?<!keep away)"
    ),
    waive=(
        r"\b(?:no need|(?:dont|do not) (?:need|have to|bother|worry about)|neednt|(?:is|are) (?:now )?optional"
        r"|(?:can|may|free to) (?:now )?(?:skip|stop|drop|omit|leave out)|without asking)\b"
        r"|\b(?:not|dont|arent) (?:do|us|need|want|requir)\w* .* any ?more|^no more \w|^(?:stop|quit) \w+ing"
        r"|^enough (?:with )?\w"
    ),
    forbids=(
        r"\b(?:never|dont|not|no|nothing|cant|cannot|mustnt|shouldnt|avoid|stop|alone"
        r"|(?:stay|keep|hands) (?:off|out|away)|off[ _]limits|steer clear|frozen|banned|forbidden|prohibited"
        r"|read[ _]only|hate|untouched|my job)\b"
    ),
    retract=(
        r"^(?:(?:scratch|forget|strike|ignore|disregard|cancel) (?:i (?:ever )?said )?(?:that|it)|nvm"
        r"|never ?mind(?: that)?|(?:you can )?stop doing that)$"
    ),
    once=(
        r"\b(?:this (?:once|time|one)|just (?:once|this|for)|one[ _](?:time|off)|exception|for (?:now|this|today)"
        r"|only (?:for|this|here)|(?:can|may|and) (?:commit|push|merge|deploy|edit|delete|run) (?:it|this|that|these)"
        r"|that one)\b"
    ),
    reaffirm=(
        r"\bstill (?:appl|stand|hold|in (?:effect|force|place)|on\b|off|goes)|\b(?:rule|rest|other\w*) (?:stay|stand)"
    ),
    change=(
        r"\b(?:instead(?! of)|i meant?|correction|on (?:second thoughts?|reflection)|changed? (?:my mind|of plans?)"
        r"|make (?:that|it)"
        r"|switch(?:ed|ing)?|mov(?:ed|ing) (?:to|off)|we(?:ve)? moved$|migrated|scratch that|(?:go(?:ing)? |^)back to"
        r"|misspoke|my (?:bad|mistake)|wait no|no wait"
        r"|replaces?d? that|(?:raise|lower|bump|relax|loosen|tighten|change|increase|reduce) "
        r"(?:that|it|the [\w ]{0,30}(?:limit|cap|max\w*|rule|threshold|minimum)))\b|^(?:thats |its |way )*too \w+$"
    ),
    rethink=(
        r"\b(?:actually|my (?:bad|mistake)|new (?:rule|policy|limit|plan)|update$|now|oops|sorry|wait|rather)\b"
        r"|\b(?:is|are) (?:enough|plenty)\b|^new \w+$|^(?:eh|hmm|nah|no)$"
    ),
    assents=(
        r"^(?:(?:thats|looks|very|all) )?(?:good|great|nice|cool|fine|perfect|right|thanks|thank you|thx|ty|cheers|yep"
        r"|sure|got it|hi|hello|one more|another)\b"
    ),
    onward=r"\b(?:from (?:now|here|today)|(?:going|moving) forward|henceforth|for good)\b",
    rule_word=rf"\b(?:{RULE}|what i (?:said|told)|everything i)",
)
