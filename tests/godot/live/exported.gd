extends Node3D
# The main scene of the exported pack. Its scene file names a model, whose clip carries smoke to the probe.

@onready var _probe: BrasaProbe = $Probe


func _ready() -> void:
	for frame: int in 14:
		await get_tree().process_frame
	print("smoke at the probe: ", _probe.smoke)
	get_tree().quit(0 if _probe.smoke > 0.3 else 1)
