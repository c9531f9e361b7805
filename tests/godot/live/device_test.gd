extends "rig.gd"


func test_the_back_end_passes_the_conformance_suite() -> void:
	var device: RenderingDevice = RenderingServer.create_local_rendering_device()
	var failure: String = BrasaContext.check_device(device)
	expect(failure.is_empty(), failure)
	device.free()
