# The words of a reply that describe no object, in the form of commands.yaml. Courtesy and corrections are listed there.

# Before a description, in any order.
agrees: >-
  yes, yeah, yep, yup, yea, sure, correct, exactly, indeed, ok, okay, alright, all right, that's right, of course,
  uh huh, mhm, mm hmm, aye, yes sir, yes ma'am, i said yes
declines: no, nope, nah, wrong one, not that one, that's the wrong one, that's wrong
chooses: >-
  go to, drive to, head to, move to, walk to, come to, take me to, it's, it is, that's, that is, i want, i need,
  i'd like, i would like, i'll take, i choose, i pick, choose, pick, try, let's do, let's try, let's go with, go with,
  that would be, i said

# After a description.
accepts: is fine, is good, will do, would be great, works, of course, obviously

# All that is left of the reply.
only agrees: >-
  that one, this one, that's it, that's the one, that's correct, the one, i do, i did, it is, go, go ahead, go on,
  go there, go to it, do it, please do, do, go for it, fine, sounds good, absolutely, definitely, affirmative,
  confirmed, go anyway, go there anyway, that's what i meant, that's what i mean, right, that'll do
only declines: >-
  neither, neither one, neither of them, neither of those, none, none of them, none of those, none of these, not that,
  not those, i don't, negative
only other: the other, the other one, other one, another, another one, a different one
only any: >-
  either, either one, either of them, either of those, either way, any, any one, any of them, any of those, whichever,
  whichever one, whichever you like, doesn't matter, it doesn't matter, i don't care, i don't mind, you choose,
  you pick, you decide, your choice, up to you

# At the end of a reply, these show that more was to come: "okay, so".
trails off: um, uh, er, erm, hmm, so, well, and, listen, actually, sorry, next

# With a greeting, a yes is small talk: "yeah, hi".
greeting: hi, hiya, hello, hey, yo, good morning, good afternoon, good evening, excuse me
# So are words that only acknowledge, if a pleasantry comes with them: "ok cool", "fine, thank you".
acknowledges: >-
  ok, okay, alright, all right, fine, right, righto, right then, uh huh, mhm, mm hmm, oh, ah, well, so, then, mate,
  buddy, pal, dude, doesn't matter, it doesn't matter, i don't care
pleasantry: >-
  thanks, thank you, thanks a lot, thank you very much, many thanks, thanks so much, thank you so much,
  thank you kindly, thx, ty, cheers, ta, much appreciated, appreciate it, good, great, cool, perfect, excellent, lovely,
  well done, good job, nice work, good stuff, great stuff, no worries, no problem, sorry, yeah cool
