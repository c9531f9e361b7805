#include "studio/x_messages.hpp"

#include <X11/Xlib.h>
#include <X11/Xutil.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <stdexcept>

namespace brasa::test {
namespace {

class Client {
public:
    explicit Client(const std::string& name) : display_(XOpenDisplay(name.c_str()), XCloseDisplay) {
        if (!display_) throw std::runtime_error("cannot open the display " + name);
    }

    [[nodiscard]] Display* display() const { return display_.get(); }
    [[nodiscard]] Atom atom(const char* name) const { return XInternAtom(display(), name, False); }

    void send(Window to, const char* type, const std::array<unsigned long, 5>& words) const {
        XEvent event{.xclient = {.type = ClientMessage, .window = to, .message_type = atom(type), .format = 32}};
        std::ranges::copy(words, event.xclient.data.l);
        XSendEvent(display(), to, False, NoEventMask, &event);
        XSync(display(), False);
    }

    [[nodiscard]] XEvent next(int type) const {
        XEvent event{};
        while (event.type != type) XNextEvent(display(), &event);
        return event;
    }

private:
    std::unique_ptr<Display, int (*)(Display*)> display_;
};

std::string uri_of(const std::filesystem::path& file) {
    std::string uri = "file://";
    for (const char letter : file.string()) {
        std::array<char, 4> escaped{};
        std::snprintf(escaped.data(), escaped.size(), "%%%02X", static_cast<unsigned char>(letter));
        uri += letter > ' ' ? std::string(1, letter) : escaped.data();
    }
    return uri + "\r\n";
}

}  // namespace

void ask_to_close(const std::string& display, unsigned long window) {
    const Client client(display);
    client.send(window, "WM_PROTOCOLS", {client.atom("WM_DELETE_WINDOW")});
}

void drop_file(const std::string& display, unsigned long window, const std::filesystem::path& file) {
    constexpr unsigned long version = 5UL << 24U, place = 600UL << 16U | 10UL;
    const Client client(display);
    const Window own = XCreateSimpleWindow(client.display(), XDefaultRootWindow(client.display()), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(client.display(), client.atom("XdndSelection"), own, CurrentTime);
    client.send(window, "XdndEnter", {own, version, client.atom("text/uri-list")});
    client.send(window, "XdndPosition", {own, 0, place, CurrentTime, client.atom("XdndActionCopy")});
    client.send(window, "XdndDrop", {own});

    const XSelectionRequestEvent asked = client.next(SelectionRequest).xselectionrequest;
    const std::string uri = uri_of(file);
    XChangeProperty(client.display(), asked.requestor, asked.property, asked.target, 8, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(uri.data()), static_cast<int>(uri.size()));
    XEvent answer{.xselection = {.type = SelectionNotify,
                                 .requestor = asked.requestor,
                                 .selection = asked.selection,
                                 .target = asked.target,
                                 .property = asked.property}};
    XSendEvent(client.display(), asked.requestor, False, NoEventMask, &answer);
    while (client.next(ClientMessage).xclient.message_type != client.atom("XdndFinished")) {
    }
}

unsigned long read_pixel(const std::string& display, int x, int y) {
    const Client client(display);
    XImage* image = XGetImage(client.display(), XDefaultRootWindow(client.display()), x, y, 1, 1, AllPlanes, ZPixmap);
    const unsigned long pixel = XGetPixel(image, 0, 0);
    XDestroyImage(image);
    return pixel;
}

}  // namespace brasa::test
