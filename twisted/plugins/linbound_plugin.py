from twisted.application.service import ServiceMaker

linbound = ServiceMaker("linbound", "linbound.tap", "A multi-protocol game daemon.", "linbound")
