# One step of a command, with its object and its destination grounded.

uint8 OTHER=0  # anything else: "turn on the lamp", "I like the cup", "stop"
uint8 GO=1     # "go to the sofa"; `object` is the place
uint8 FIND=2   # "find the cup"
uint8 TAKE=3   # "pick up the cup"; it ends with the robot holding the object
uint8 CARRY=4  # "bring me the cup", "put the cup on the desk"

uint8 action
bool has_object        # false if the step names nothing
Grounding object       # its `command` holds the words for the object
int32 count            # if the step asks for a set, how many objects fit, all in `object.candidates`; otherwise -1
bool has_destination   # only a CARRY has one, and "bring me" has none
Grounding destination
