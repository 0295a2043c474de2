import java.io.*;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Serves a Java filter to wilt, over its pipe protocol. Extend this class, and call serve() from
 * main(). Each further method that is overridden unlocks checks.
 */
public abstract class WiltPipe<F> {
  public static final int KEYED = 1, GROWS = 8, SLOTS = 16, TEXT = 64;

  /** This and load() refuse by returning null, or by throwing IllegalArgumentException. */
  protected abstract F create(long capacity, double rate, byte[] seed);
  /** Returns whether the key is stored. */
  protected abstract boolean insert(F filter, byte[] key);
  protected abstract boolean contains(F filter, byte[] key);

  /** Takes each --set before any filter is made, and returns whether it understood. */
  protected boolean configure(String name, String value) { return false; }
  protected int promises() { return 0; }
  protected int keySize() { return 0; }
  protected double rate(F filter) { throw new UnsupportedOperationException(); }
  protected boolean seal(F filter) { throw new UnsupportedOperationException(); }
  protected boolean remove(F filter, byte[] key) { throw new UnsupportedOperationException(); }
  protected void clear(F filter) { throw new UnsupportedOperationException(); }
  protected double count(F filter) { throw new UnsupportedOperationException(); }
  protected void rebuild(F filter) { throw new UnsupportedOperationException(); }
  protected byte[] save(F filter) throws IOException { throw new UnsupportedOperationException(); }
  protected F load(byte[] saved, byte[] seed) { throw new UnsupportedOperationException(); }
  protected boolean merge(F into, F from) { throw new UnsupportedOperationException(); }
  protected long[] locate(F filter, byte[] key) throws IOException { throw new UnsupportedOperationException(); }
  protected byte[] craft(F filter, long place, long nonce, byte[] like) { return new byte[0]; }
  protected long storageReads(F filter, byte[] key) { throw new UnsupportedOperationException(); }

  private static final Map<String, String> OPTIONAL = Map.ofEntries(Map.entry("rate", "p"),
      Map.entry("seal", "b"), Map.entry("remove", "r"), Map.entry("clear", "z"), Map.entry("save", "s"),
      Map.entry("load", "l"), Map.entry("merge", "m"), Map.entry("locate", "w"), Map.entry("craft", "k"),
      Map.entry("configure", "o"), Map.entry("storageReads", "g"), Map.entry("count", "n"),
      Map.entry("rebuild", "u"));
  private static final int OUT_OF_MEMORY = 12; // the exit status that tells wilt so
  private final Map<Integer, F> filters = new HashMap<>();
  private final OutputStream replies =
      new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16);

  /** Answers requests until wilt has finished. */
  public final void serve() throws IOException {
    try {
      answerAll();
    } catch (OutOfMemoryError error) {
      error.printStackTrace();
      System.exit(OUT_OF_MEMORY);
    }
  }

  private byte[] greeting() {
    StringBuilder letters = new StringBuilder();
    for (Class<?> kind = getClass(); kind != WiltPipe.class; kind = kind.getSuperclass()) {
      for (var method : kind.getDeclaredMethods()) letters.append(OPTIONAL.getOrDefault(method.getName(), ""));
    }
    return buffer(13 + letters.length()).put("wilt1".getBytes()).putInt(promises()).putInt(keySize())
        .put(letters.toString().getBytes()).array();
  }

  private void answerAll() throws IOException {
    System.setOut(System.err); // what the filter prints must not mix with the replies
    reply(greeting());
    InputStream requests = new FileInputStream(FileDescriptor.in);
    ByteBuffer header = buffer(9), body = buffer(0);
    while (requests.readNBytes(header.array(), 0, 9) == 9) {
      int number = header.getInt(1), size = header.getInt(5);
      if (size > body.capacity()) body = buffer(size);
      requests.readNBytes(body.array(), 0, size);
      if (header.get(0) == 'd') filters.remove(number);
      else reply(answer(header.get(0), number, body.clear().limit(size)));
    }
  }

  private byte[] answer(byte letter, int number, ByteBuffer body) throws IOException {
    F it = filters.get(number);
    switch (letter) {
      case 'c': case 'l': return flag(make(letter, number, take(body, 16), body));
      case 'i': return buffer(4).putInt(insertAll(it, new Batch(body))).array();
      case 'q': return askAll(it, new Batch(body));
      case 'p': return buffer(8).putDouble(rate(it)).array();
      case 'b': return flag(seal(it));
      case 'r': return flag(remove(it, rest(body)));
      case 'z': clear(it); return new byte[0];
      case 'n': return buffer(8).putDouble(count(it)).array();
      case 'u': rebuild(it); return new byte[0];
      case 's': return save(it);
      case 'm': return flag(merge(it, filters.get(body.getInt())));
      case 'w': return locateAll(it, new Batch(body));
      case 'k': return craft(it, body.getLong(), body.getLong(), rest(body));
      case 'o': return takeOption(new String(rest(body), StandardCharsets.UTF_8).split("=", 2));
      case 'g': return buffer(8).putLong(countReads(it, new Batch(body))).array();
      default: throw new IOException("unknown operation " + (char) letter);
    }
  }

  private boolean make(byte letter, int number, byte[] seed, ByteBuffer body) {
    if (letter == 'c' && body.getLong(body.position()) < 0) return false; // 2^63 keys or more
    try {
      F made = letter == 'c' ? create(body.getLong(), body.getDouble(), seed) : load(rest(body), seed);
      return made != null && filters.put(number, made) == null;
    } catch (IllegalArgumentException refused) {
      return false;
    } catch (OutOfMemoryError tooLarge) {
      if (letter == 'l') throw tooLarge; // saved bytes must not be able to ask for that much
      return false;
    }
  }

  private byte[] takeOption(String[] nameAndValue) {
    try {
      return configure(nameAndValue[0], nameAndValue[1]) ? greeting() : new byte[0];
    } catch (IllegalArgumentException refused) {
      return new byte[0];
    }
  }

  private long countReads(F filter, Batch keys) {
    long reads = 0;
    for (int i = 0; i < keys.sizes.length; i++) reads += storageReads(filter, keys.next(i));
    return reads;
  }

  private int insertAll(F filter, Batch keys) {
    int stored = 0;
    while (stored < keys.sizes.length && insert(filter, keys.next(stored))) stored++;
    return stored;
  }

  private byte[] askAll(F filter, Batch keys) {
    byte[] answers = new byte[keys.sizes.length];
    for (int i = 0; i < answers.length; i++) answers[i] = (byte) (contains(filter, keys.next(i)) ? 1 : 0);
    return answers;
  }

  private byte[] locateAll(F filter, Batch keys) throws IOException {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    for (int i = 0; i < keys.sizes.length; i++) {
      long[] bits = locate(filter, keys.next(i));
      ByteBuffer one = buffer(4 + 8 * bits.length).putInt(bits.length);
      for (long bit : bits) one.putLong(bit);
      all.writeBytes(one.array());
    }
    return all.toByteArray();
  }

  private void reply(byte[] body) throws IOException {
    replies.write(buffer(5).put((byte) 0xff).putInt(body.length).array());
    replies.write(body);
    replies.flush();
  }

  private static byte[] rest(ByteBuffer body) { return take(body, body.remaining()); }
  private static byte[] flag(boolean done) { return new byte[] {(byte) (done ? 1 : 0)}; }
  private static ByteBuffer buffer(int size) { return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN); }

  private static byte[] take(ByteBuffer body, int size) {
    byte[] bytes = new byte[size];
    body.get(bytes);
    return bytes;
  }

  private static final class Batch {
    final byte[] bytes;
    final int[] sizes;
    int at;

    Batch(ByteBuffer body) {
      bytes = body.array();
      sizes = new int[body.getInt()];
      body.asIntBuffer().get(sizes);
      at = 4 + 4 * sizes.length;
    }

    byte[] next(int i) { return Arrays.copyOfRange(bytes, at, at += sizes[i]); }
  }
}
