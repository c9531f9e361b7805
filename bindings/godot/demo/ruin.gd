extends Node3D
## Leads the player on a tour until a key is pressed, and keeps the camera on them.

const CAMERA_OFFSET: Vector3 = Vector3(-2.2, 2.7, 4.6)
const TOWARD_THE_COURT: Vector2 = Vector2(0.45, -0.89)

var _tour: Tween

@onready var _player: Player = $Player
@onready var _camera: Camera3D = $Camera


func _ready() -> void:
	_follow_player(1.0)
	_tour = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	_walk(Vector2.RIGHT, 4.2)
	_walk(0.1 * TOWARD_THE_COURT, 0.3)
	_tour.tween_callback(_player.throw)
	_walk(0.01 * TOWARD_THE_COURT, 3.0)
	_walk(Vector2.RIGHT, 2.6)
	_walk(Vector2.ZERO, 0.1)


func _process(delta: float) -> void:
	_follow_player(1.0 - exp(-3.0 * delta))


func _unhandled_key_input(event: InputEvent) -> void:
	_tour.kill()
	_player.heading = Input.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down")
	if event.is_action_pressed(&"ui_select"):
		_player.throw()


func _walk(heading: Vector2, seconds: float) -> void:
	_tour.tween_callback(_player.set.bind(&"heading", heading))
	_tour.tween_interval(seconds)


func _follow_player(share: float) -> void:
	var place: Vector3 = _player.get_global_transform_interpolated().origin
	_camera.position = _camera.position.lerp(place + CAMERA_OFFSET, share)
	_camera.look_at(_camera.position - CAMERA_OFFSET + Vector3(0.9, 1.35, 0))
