"""Give an order that fits several objects, and reply to the question that it gets."""

from ground3d import Grounder
from ground3d.demo.room import load_room

scene = load_room()
grounder = Grounder()

first = grounder.ground(scene, "go to the chair")  # gets a question
print(first.question)

# A grounder remembers nothing, so a reply comes with the answer that it replies to.
second = grounder.ground(scene, "the red one", reply_to=first)
target = second.candidates[0]
print(f"The order is {second.status}: {target.label} {target.id}.")
