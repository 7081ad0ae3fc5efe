"""Find every object that fits a description, and split an order into its steps."""

from ground3d import Grounder
from ground3d.demo.room import load_room

scene = load_room()
grounder = Grounder()

pillows = grounder.find_all(scene, "all the pillows on the sofa")
print("The pillows are", sorted(pillow.id for pillow in pillows))

for step in grounder.steps(scene, "take the cup from the desk to the sofa, then go to the door"):
    # A step's object and its destination are each an answer, or None.
    answers = [answer for answer in (step.object, step.destination) if answer]
    targets = [answer.candidates[0] for answer in answers if answer.status == "found"]
    print(step.action, " to ".join(f"{target.label} {target.id}" for target in targets))
