import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.Arrays;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** A set with every operation of the protocol. It answers as exact_set.py does. */
public final class ExactSet extends WiltPipe<TreeSet<String>> {
  private double halfRate;
  private int keySize = 0, reads = 1;

  protected boolean configure(String name, String value) {
    if (name.equals("key_size")) keySize = Integer.parseInt(value);
    if (name.equals("reads")) reads = Integer.parseInt(value);
    return name.equals("key_size") || name.equals("reads");
  }

  protected int keySize() { return keySize; }
  protected int promises() { return GROWS; }

  protected TreeSet<String> create(long capacity, double rate, byte[] seed) {
    if (capacity == 0) throw new IllegalArgumentException();
    halfRate = rate / 2;
    return new TreeSet<>();
  }

  protected boolean insert(TreeSet<String> keys, byte[] key) {
    if (text(key).equals("refuse")) return false;
    keys.add(text(key));
    return true;
  }

  protected boolean contains(TreeSet<String> keys, byte[] key) {
    if (text(key).equals("raise")) throw new IllegalStateException("the planted failure");
    if (text(key).equals("print")) System.out.println("chatter".repeat(100_000));
    return keys.contains(text(key));
  }

  protected long storageReads(TreeSet<String> keys, byte[] key) { return keys.contains(text(key)) ? reads : 0; }
  protected double rate(TreeSet<String> keys) { return halfRate; }
  protected boolean seal(TreeSet<String> keys) { return !keys.isEmpty(); }
  protected boolean remove(TreeSet<String> keys, byte[] key) { return keys.remove(text(key)); }
  protected void clear(TreeSet<String> keys) { keys.clear(); }
  protected double count(TreeSet<String> keys) { return keys.size() + 0.5; }
  protected void rebuild(TreeSet<String> keys) { keys.add("rebuilt"); }
  protected byte[] save(TreeSet<String> keys) { return String.join(",", keys).getBytes(ISO_8859_1); }
  protected boolean merge(TreeSet<String> into, TreeSet<String> from) { return into.addAll(from); }

  protected TreeSet<String> load(byte[] saved, byte[] seed) {
    return saved.length == 0 ? null : new TreeSet<>(Arrays.asList(text(saved).split(",")));
  }

  protected long[] locate(TreeSet<String> keys, byte[] key) {
    return IntStream.range(0, key.length).mapToLong(i -> (long) key[i] << 32).toArray();
  }

  protected byte[] craft(TreeSet<String> keys, long place, long nonce, byte[] like) {
    return like.length == 0 ? like : (text(like) + " " + place + " " + nonce).getBytes(ISO_8859_1);
  }

  private static String text(byte[] bytes) { return new String(bytes, ISO_8859_1); }

  public static void main(String[] arguments) throws IOException { new ExactSet().serve(); }
}
