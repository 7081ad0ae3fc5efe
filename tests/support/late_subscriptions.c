// Loaded with LD_PRELOAD, this loses a process's announcements of its subscriptions and clients for three seconds, as a
// busy machine or a radio link may. DDS repeats them, so other nodes discover its publishers first.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>

static const double LATE_SECONDS = 3;
static const unsigned char SUBSCRIPTION_ANNOUNCER[] = {0x00, 0x00, 0x04, 0xc2};  // its entity id in RTPS
enum { HEADER_BYTES = 20, DATA_KIND = 0x15, WRITER_OFFSET = 12, MAX_PACKET_BYTES = 65536 };

static int announces_a_subscription(const unsigned char *packet, size_t size) {
  if (size < HEADER_BYTES || memcmp(packet, "RTPS", 4)) return 0;
  // A submessage starts with its kind, its flags and two bytes of length.
  for (size_t at = HEADER_BYTES; at + WRITER_OFFSET + 4 <= size; at += 4 + packet[at + 2] + 256 * packet[at + 3])
    if (packet[at] == DATA_KIND && !memcmp(packet + at + WRITER_OFFSET, SUBSCRIPTION_ANNOUNCER, 4)) return 1;
  return 0;
}

static int is_lost(const void *packet, size_t size) {
  static time_t first;
  if (!announces_a_subscription(packet, size)) return 0;
  if (!first) {
    first = time(NULL);
    puts("Losing announcements.");
    fflush(stdout);
  }
  return difftime(time(NULL), first) <= LATE_SECONDS;
}

ssize_t sendto(int socket, const void *packet, size_t size, int flags, const struct sockaddr *to, socklen_t to_size) {
  __typeof__(sendto) *real = dlsym(RTLD_NEXT, "sendto");
  return is_lost(packet, size) ? (ssize_t)size : real(socket, packet, size, flags, to, to_size);
}

ssize_t sendmsg(int socket, const struct msghdr *message, int flags) {
  __typeof__(sendmsg) *real = dlsym(RTLD_NEXT, "sendmsg");
  unsigned char packet[MAX_PACKET_BYTES];
  size_t size = 0;
  for (const struct iovec *part = message->msg_iov; part < message->msg_iov + message->msg_iovlen; part++) {
    if (size + part->iov_len > sizeof packet) return real(socket, message, flags);
    memcpy(packet + size, part->iov_base, part->iov_len);
    size += part->iov_len;
  }
  return is_lost(packet, size) ? (ssize_t)size : real(socket, message, flags);
}
