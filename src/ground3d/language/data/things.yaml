# What things are, are made of and are for, so that "somewhere to sit" or "the appliance that heats water" finds one.
# Each entry is `names: telling words; lesser words`. The lesser count for half. A word's endings don't matter, and
# "cool_down" is two words in a row. A label takes the entry of its longest ending that has one: "oak desk" is a desk.
# The entries are model-written.

# Furniture
chair, folded chair: sit seat seating; furniture rest legs backrest pull_up person dine
office chair: sit seat seating swivel spin roll wheels; furniture work desk office adjustable ergonomic type
armchair, recliner chair, sofa chair, rocking chair, massage chair: >-
  sit seat seating relax armrest recline; furniture comfy comfortable cushioned padded upholstered soft lounge read rest
  single person curl_up sink_into cozy
couch, futon, sofa bed: >-
  sit seat seating relax lounge sprawl several_people three_people two_people family; furniture nap lie lie_down stretch
  comfy comfortable cushioned upholstered soft watch rest guests tired long curl_up cozy movie
stool, step stool, stepstool: sit seat seating backless perch; furniture step bar reach no_back without_back
bench, piano bench: sit seat seating; furniture long backless several pianist
seat, carseat, beanbag, beanbag chair: sit seat seating; furniture
ottoman: feet foot prop legs_up feet_up; furniture sit seat seating rest padded cushioned upholstered
bed, mattress, bunk bed, loft bed: >-
  sleep nap lie lie_down sleepy tired bedtime snooze asleep doze; furniture rest night tuck dream exhausted sheets wake
headboard: head bed; lean furniture
crib, changing station: baby infant diaper nappy change; sleep
table, round table, folded table: >-
  eat meal dine gather meeting; furniture surface flat put set place work dinner lunch legs spread lay top
dining table, breakfast bar: eat meal dine dinner lunch breakfast supper; furniture surface flat family gather serve
coffee table: low magazines; drinks furniture surface flat put set living coffee snacks mug remote
end table: beside side; drink furniture surface small put set lamp
nightstand: bedside night; furniture surface drawer bed phone glasses alarm sleep small overnight
desk, workbench: >-
  work study homework write workstation workspace paperwork; furniture surface flat computer laptop office type
counter, kitchen island: prepare prep chop worktop; surface flat food cook kitchen work granite marble vegetables meal
bathroom counter, vanity: toiletries makeup; surface storage store sink basin bathroom furniture cabinet under
cabinet: store storage stow put_away; furniture keep doors closed hide sight supplies hold shelves cupboard
kitchen cabinet: >-
  store storage stow put_away dishes plates pots crockery pantry; furniture keep doors kitchen food cups glasses pans
  groceries
bathroom cabinet: store storage medicine toiletries; furniture keep bathroom
file cabinet: >-
  file documents paperwork records folders archive; store storage keep furniture drawers office papers metal organize
dresser: clothes drawers folded socks underwear shirts; store storage keep furniture clothing put_away bedroom
drawer: pull_out slide; store storage keep
wardrobe, closet: clothes hang outfits dresses coats; store storage keep furniture clothing put_away shirts tall
shelf, ledge, pantry, rack: store storage display; furniture keep hold put open stack tiers levels
bookshelf, magazine rack, book rack: books novels library read; store storage furniture keep hold display shelves
tv stand, media center: >-
  television_sits holds_tv tv_sits media console; furniture support hold tv television entertainment
coat rack, coatrack, hook, dress rack, hanger: hang coat jacket; hat clothes hold
shoe rack: shoes footwear; store storage keep
luggage rack: suitcase luggage; hold
dish rack: dishes dry drain drip; plates wash hold wet
stand, podium, easel, tripod: support prop lecture speech; hold camera paint
music stand: sheet music score; hold
cart, dolly, trolley: wheel push haul transport cart; carry move roll heavy
ladder, stepladder: climb reach high rungs; step ceiling tool up
furniture, structure, object, block, hanging: furniture

# The building
door: >-
  enter exit leave entrance way_out way_in get_out go_out lock knock knob hinges; open close shut swing room outside
  privacy pass walk through handle
closet door, cabinet door: cover hide; open close shut slide closet cabinet
doorframe: frame surround threshold jamb trim; door doorway opening border
window: >-
  outside daylight sunlight fresh_air view weather look_out see_out sun pane natural_light stuffy; glass air light open
  see look transparent breeze
windowsill: ledge sill; window plants
curtain, blinds, canopy: >-
  block sunlight privacy drawn draw darken glare too_bright shade; fabric cloth window cover light sun close hang
  keep_out
shower curtain: splash spray splashing; water shower privacy plastic hang keep floor bathe
wall, divider, barrier, barricade: divide separate partition enclose; lean privacy
floor: underfoot; walk stand
ceiling: overhead; roof
pillar: support load structural; hold ceiling roof building vertical
stairs: climb upstairs downstairs storey; level floor up down walk
elevator: lift ride; upstairs floor
rail, bar, grab bar, handicap bar, rod: grab grip steady balance hold_on support; hold safety metal disabled hang towel
fireplace: fire logs burn flames hearth; warm heat cozy wood
radiator, boiler: heat warm warmth cold chilly freezing heating; device appliance room winter fixture metal
thermostat: temperature adjust regulate; control device heat set dial
vent: ventilation airflow; air
fan: cool breeze blow hot circulate blades cool_down; device appliance air spin summer
air conditioner: cool hot cool_down; device appliance air summer
humidifier: moisture humid mist; device appliance air
pipe, tube, hose, tank: plumbing; carry water long cylinder
light switch, switch, button, electric panel: flip flick toggle press; lights turn control wall dark
power outlet, power strip, charger, cable: plug charge electricity power socket; phone devices
lamp, light, chandelier, lamp base, candle: >-
  light illuminate dark bulb brighten lighting glow dim; see read device fixture night bright lit
fire extinguisher, fire hose, sprinkler: fire flames extinguish put_out blaze; emergency safety spray red device
alarm, smoke detector, fire alarm: smoke warn alert; fire emergency safety device
sign, banner, cone, flag: warn notice; information show display
mailbox, mailboxes: mail letters post; deliver slots receive collect

# Kitchen
refrigerator, cooler: >-
  cold cool chill fresh freeze frozen melt butter milk leftovers perishable spoil hungry ice; appliance food drinks keep
  store kitchen groceries snack beer
stove: cook boil fry burners saute simmer; appliance heat food kitchen pots pans meal dinner gas
oven, toaster oven: bake roast; appliance cook heat food kitchen cake cookies pizza bread
microwave: >-
  reheat leftovers heat_leftovers heat_up warm_up defrost popcorn zap; appliance heat warm food quickly kitchen cook
  device meal
toaster: toast bread slices bagel; appliance brown breakfast kitchen device crisp
coffee maker: coffee brew espresso caffeine keurig nespresso; appliance machine device morning drink hot kitchen make
kettle, teapot: boil tea; appliance water heat hot kitchen device pour
rice cooker: rice; appliance cook
blender, soda stream: blend smoothie soda fizzy sparkling carbonate; appliance device drink
dishwasher: dishes plates; appliance wash clean dirty kitchen machine automatically load
range hood: fumes smoke steam odors smells extract; appliance cooking vent suck remove fan stove
sink: wash hands rinse basin; fill water fixture drain clean tap faucet dishes face teeth brush porcelain running
faucet, valve: tap; water turn fixture flow
water cooler, water fountain: drink thirsty water dispense; cold refill fill appliance office bottle
vending machine: snacks buy coins; drinks machine
cup, glass, thermos: drink sip thirsty; coffee tea hold container hot ceramic beverage pour water
bottle, pitcher, jug, can: drink liquid pour thirsty; water container hold plastic cap beverage
plate, bowl, dish: eat serve; food dish ceramic meal soup cereal hold fruit
pot, pan: cook boil fry cookware pasta; food soup metal stove eggs
cutting board: chop cut slice; vegetables food
knife, scissors: cut slice sharp; tool
jar, tupperware, food container: leftovers; container store food lid
oven mitt: protect hot; hands glove
banana, apple, fish, food display: eat food fruit snack hungry
salt: season spice bland; food
beer, beer bottle, wine: alcohol alcoholic booze drink; beverage thirsty
tray: carry serve; flat hold

# Bathroom and laundry
toilet, urinal: flush pee relieve poop urinate bathroom_break nature restroom; porcelain fixture bathroom sit waste use
bathroom stall, stall: privacy private cubicle enclosure; toilet restroom
toilet paper: wipe; roll paper toilet bathroom tissue soft
toilet paper holder, toilet paper dispenser, toilet seat cover dispenser: >-
  roll holds dispense; toilet paper tissue bathroom wall
bathtub: bathe soak bath bubble; wash water fixture porcelain relax lie fill body
shower, shower wall, shower head, shower floor, shower door: >-
  rinse spray wash_hair shower; wash water bathe fixture body standing clean
towel, cloth, bathrobe: dry wet dry_off wipe; hands fabric cloth cotton body shower absorbent hair bath
paper towel, paper towel roll: spill wipe absorbent mop_up; dry hands paper clean disposable roll mess
paper towel dispenser: dry dispense; hands paper sheets wall wet wash towels
hand dryer: dry blow; hands air device
hair dryer: hair dry blow; device appliance hot air wet
soap, soap bar, soap bottle, detergent, shampoo, conditioner: lather suds wash; clean hands hair skin hygiene
lotion, mouthwash, toothpaste, toiletry, bath products, shaving cream: lather suds wash; clean hands hair skin hygiene
soap dispenser, dispenser: soap pump squirt lather dispense sanitize foam; wash clean hands liquid hygiene
soap dish: soap holds; bar rest
toothbrush, hair brush: brush teeth comb; hair clean
sponge, loofa: scrub; wash clean dishes
plunger: unclog clog blocked unblock; toilet drain tool rubber
toilet brush: scrub; toilet clean bowl
mirror, mirror door: >-
  reflection reflect reflective myself yourself makeup shave; look see check glass hair face outfit
scale: weigh weight; measure device
tissue box, tissue: kleenex nose sneeze tears sniffles; blow wipe paper
washing machine: laundry; appliance wash clothes dirty clean machine spin
dryer, clothes dryer: tumble dry; appliance clothes laundry wet machine
hamper, laundry bag: dirty laundry; clothes container hold toss put collect wash
iron, ironing board: wrinkles creases press iron; clothes shirts appliance flat
vacuum cleaner, vacuum, roomba: suck dust crumbs irobot hoover dyson; appliance clean floor carpet machine device dirt
broom, mop, swiffer, dustpan: sweep mop crumbs; clean floor dust tool dirt
trash can, trash bag, garbage bag, compost bin, trash cabinet: >-
  throw chuck landfill trash garbage rubbish waste dispose discard toss throw_away junk litter rid refuse; container
  receptacle wrapper empty bin used
recycling bin: >-
  recycle recyclable; throw waste dispose discard toss container bottles cans paper cardboard plastic bin empty
litter box: cat litter

# Office and electronics
monitor, screen, display: screen display; electronics device computer look see work show pixels output
tv: >-
  samsung sony watch movies films shows news channels netflix programs broadcast football; electronics device screen
  entertainment display appliance bored games
projector, projector screen: project slides presentation; device electronics screen movie
laptop, ipad, tablet: portable macbook email browse internet; computer electronics device work type fold web
computer tower, computer: processor compute desktop runs hardware; computer electronics device machine power box process
keyboard: type keys; input computer electronics device letters text write
mouse: click cursor pointer scroll; computer electronics device input point
printer: print printout hard_copy paper_copy ink; copy device machine electronics documents paper pages office
copier, scanner: copy duplicate photocopy scan; device machine electronics documents paper pages office print
shredder: shred destroy; documents paper machine
paper cutter: cut trim slice guillotine; paper tool sheets
stapler, clip: staple fasten; paper pages together tool
telephone: call ring dial talk iphone; device electronics communicate speak answer
speaker, subwoofer, radio, headphones: sound music audio listen loud hear; electronics device play songs
remote, controller, kinect: channel control gaming xbox; device electronics tv change games
router: wifi internet; device electronics
clock, alarm clock, metronome: time hour late wake; tell check device tick know
calendar: date month appointments; day schedule
whiteboard: markers brainstorm dry_erase diagrams; write draw erase board ideas notes meeting surface teach present wall
blackboard: chalk; write draw erase board teach teacher lesson surface classroom wall
bulletin board, board: pin notices flyers announcements tack cork; post notes board wall
eraser: erase wipe; board
book, magazine, music book: read novel story pages literature; paper study learn bored
paper, notepad, card, postcard: jot notes sheet; write paper documents print
envelope, mail: letter mail send post; paper seal
binder, folder, organizer, paper tray, mail tray, pen holder: organize sort tidy; documents papers hold keep store
pen: write ink sign; jot

# Containers
box, crate, cardboard, chest, trunk: pack cardboard ship package moving; container store storage hold keep carry
bin, container, basket, case, storage bin: container; store storage hold keep plastic carry organize wicker
bucket: pail mop; container water carry fill hold plastic handle
bag, purse, briefcase: carry tote shopping groceries wallet; container hold belongings things shoulder handles
backpack: school straps shoulders on_back my_back your_back hike; carry books container wear belongings bag things pack
suitcase, duffel bag: travel trip vacation holiday luggage flight; pack carry clothes container wheels
toolbox: tools screwdriver wrench hammer repair; container store keep carry fix
guitar case: protect guitar; carry instrument container
vase, flowerpot: flowers; decoration hold container ceramic water

# Soft things, clothes and decoration
pillow: head rest_head; soft cushion sleep hug lean comfy fluffy support decorative bed prop
blanket, cover: cover wrap snuggle cozy; warm cold soft fabric bed sleep wool
rug, mat: underfoot wipe_feet floor_covering covers_floor; floor soft fabric woven feet step walk decoration cover
clothes, shirt, pants, shorts, sweater, sock, costume: wear garment dress apparel outfit; fabric clothing cotton
jacket, coat: wear outerwear; warm cold outside rain clothing fabric winter garment put_on
shoe, flip flops: footwear feet wear nike; walk laces outside pair leather put_on
hat, cap, helmet, wig: head wear; sun protect
umbrella: rain; dry wet
picture, poster, wall hanging, frame: art decoration decorate decor framed image admire; wall hang look memories canvas
decoration, statue, buddha, star, santa: decoration ornament decorate decor sculpture
map, globe: countries world geography
plant: grow leaves living green greenery alive foliage watering photosynthesis; water decoration nature pot decor
person: human someone somebody; living talk

# Play, sport and music
teddy bear, stuffed animal, bear, doll: stuffed plush plushie cuddle cuddly toy animal; soft hug child play kid
toy, dinosaur, nerf gun, airplane, boat, quadcopter, drone: toy play; child kid fly
ball, beachball: kick bounce throw catch; play toy round sport game
foosball table, pool table, ping pong table, air hockey table, dart board, paddle, tennis racket: game; play sport fun
dumbbell, dumbell, dumbbell plates: lift weights muscles strength; exercise workout heavy gym fitness
treadmill, exercise machine, elliptical machine, exercise bike, exercise ball: >-
  exercise workout cardio run jog fitness; machine equipment gym
bicycle, bycicle, hoverboard: ride pedal cycle; wheels transport vehicle commute
car, wheel, tire: drive vehicle; wheels
pump: inflate; tire air
piano, keyboard piano: keys instrument melody; music play musical songs practice
guitar: strum strings instrument chords; music play musical songs
drum set: beat rhythm instrument; music play musical
telescope: stars; look see
crutches: injured limp; walk support
sewing machine, machine: sew stitch; machine device
rope: tie; climb
lock: secure stolen theft; protect
